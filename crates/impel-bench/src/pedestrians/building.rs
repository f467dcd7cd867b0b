//! A floor plan with people in it, who leave.

use impel::forces::{Navigate, Pedestrian};
use impel::{Body, Event, Force, Party, Target, Vector, Wall, WallId, World2};

use super::person;
use crate::Result;

/// Seconds after which an evacuation has failed.
const PATIENCE: f64 = 900.0;

pub(super) struct Building {
    world: World2,
    lines: Vec<WallId>,
}

impl Building {
    pub fn new() -> Self {
        Self { world: World2::new(), lines: Vec::new() }
    }

    pub fn wall(&mut self, points: &[[f32; 2]]) -> Result<()> {
        self.world.add_wall(Wall::polyline(points.iter().copied()))?;
        Ok(())
    }

    /// Adds a line at which people are counted.
    pub fn line(&mut self, ends: [[f32; 2]; 2]) -> Result<()> {
        self.lines.push(self.world.add_wall(Wall::polyline(ends).sensor(true))?);
        Ok(())
    }

    /// Adds a line across a door, and the place beyond it that people make for.
    pub fn exit(&mut self, door: [[f32; 2]; 2], safety: [f32; 2]) -> Result<()> {
        self.world.add_body(Body::at(safety).fixed().group("exits"))?;
        self.line(door)
    }

    /// Stands people evenly in a box.
    pub fn fill(
        &mut self,
        low: [f32; 2],
        high: [f32; 2],
        [columns, rows]: [u16; 2],
        mut change: impl FnMut(Body<2>) -> Body<2>,
    ) -> Result<()> {
        for at in 0..columns * rows {
            let share = [(at % columns, columns), (at / columns, rows)]
                .map(|(place, count)| (f32::from(place) + 0.5) / f32::from(count));
            let place = Vector::from_fn(|axis| low[axis] + (high[axis] - low[axis]) * share[axis]);
            self.world.add_body(change(person(place)))?;
        }
        Ok(())
    }

    /// For each line, the times at which people first crossed it. Those with a goal of their own go there,
    /// and otherwise all take the quickest exit. Touching a wall is an error.
    pub fn evacuate(mut self) -> Result<Vec<Vec<f64>>> {
        let world = &mut self.world;
        let has_goals = world.bodies().any(|body| body.goal().is_some());
        let navigate =
            if has_goals { Navigate::own_goal() } else { Navigate::new(Target::nearest("exits")) };
        world.add_force(navigate.within(1.5).leave(true).on("people"))?;
        world.add_force(Pedestrian::new().on("people"))?;
        let mut times = vec![Vec::new(); self.lines.len()];
        let mut counted = std::collections::BTreeSet::new();
        while world.bodies_in("people").next().is_some() {
            world.step()?;
            for event in world.events() {
                match event {
                    Event::Cross(cross) => {
                        let line = self.lines.iter().position(|&it| cross.other == Party::Wall(it));
                        if let Some(line) = line.filter(|&line| counted.insert((line, cross.body)))
                        {
                            times[line].push(cross.time);
                        }
                    }
                    Event::Hit(hit) if matches!(hit.other, Party::Wall(_)) => {
                        return Err(format!("somebody walked into a wall: {hit:?}").into());
                    }
                    _ => {}
                }
            }
            if world.time() > PATIENCE {
                return Err("some people never left".into());
            }
        }
        Ok(times)
    }
}
