//! Alt text: what is on screen now, in sentences.
//!
//! It speaks in coarse terms, so that it changes seldom enough for a screen reader to keep up.

use impel::params::{Kind, Value};
use impel::{AppliedForce, BoundsKind, Vector, World};
use impel_picture::Color;

use super::forms::Form;
use super::looks::Looks;
use super::settings::Figure;
use super::shading::ColorBy;
use super::{Lens, Shot, Sight, sprites};

/// The most kinds of body, and the most forces, that are told one by one.
const MOST: usize = 6;

/// "1 wall", "2 walls".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Where a place is, given in shares of the picture's width and height from its top left.
pub(crate) fn whereabouts(share: [f32; 2]) -> &'static str {
    const NINTHS: [[&str; 3]; 3] = [
        ["at the top left", "at the top", "at the top right"],
        ["on the left", "in the middle", "on the right"],
        ["at the bottom left", "at the bottom", "at the bottom right"],
    ];
    if !share.iter().all(|part| (0.0..=1.0).contains(part)) {
        return "out of view";
    }
    let [column, row] = share.map(|part| ((part * 3.0) as usize).min(2));
    NINTHS[row][column]
}

/// Bodies of one group and one figure.
struct Crowd {
    group: Option<String>,
    figure: Figure,
    form: Form,
    /// Their colour, if they share one.
    color: Option<Color>,
    count: usize,
    /// The sums of their places in the picture, and of the squares.
    sums: [Vector<2>; 2],
    name: Option<String>,
}

impl Crowd {
    fn tell(&self) -> String {
        let figure = match self.figure {
            _ if self.form == Form::Shape => "polygon",
            _ if self.form == Form::Liquid => "liquid drop",
            _ if self.form == Form::Jelly => "jelly part",
            Figure::Dart => "arrowhead",
            Figure::Ring => "ring",
            Figure::Square => "square",
            Figure::Diamond => "diamond",
            Figure::Disc | Figure::Hidden => "disc",
        };
        let noun =
            self.color.map_or(figure.to_owned(), |color| format!("{} {figure}", color.word()));
        let name = self.name.as_ref().filter(|_| self.count == 1).or(self.group.as_ref());
        let name = name.map_or(String::new(), |name| format!(" ({name})"));
        let [mean, squares] = self.sums.map(|sum| sum / self.count as f32);
        let is_spread = squares.x() + squares.y() - mean.length_squared() > 0.06;
        let place = if is_spread { "spread over the picture" } else { whereabouts(mean.into()) };
        format!("{}{name} {place}", count(self.count, &noun))
    }
}

impl Sight {
    pub fn describe<const D: usize>(&self, world: &World<D>, lens: &Lens, shot: &Shot) -> String {
        let looks = Looks::new(self, world);
        let (crowds, others) = crowds(&looks, lens, shot);
        let mut told: Vec<String> = crowds.iter().map(Crowd::tell).collect();
        told.extend((others > 0).then(|| format!("{others} more")));
        let mut text = match told.is_empty() {
            true => "There are no bodies.".to_owned(),
            false => format!("{}.", told.join("; ")),
        };
        let mut say = |sentence: &str| text.extend([" ", sentence]);
        if crowds.iter().any(|crowd| crowd.figure == Figure::Dart) {
            say("An arrowhead points where it is heading.");
        }
        let palette = looks.palette;
        let [slow, fast] =
            [0.0, 1.0].map(|share| Color::along(&looks.shading(None).ramp, share).word());
        match &self.view.color_by {
            ColorBy::Group => {}
            ColorBy::Speed => {
                say(&format!("Colour shows speed, from {slow} (slow) to {fast} (fast)."))
            }
            ColorBy::Heading => {
                say(&format!("Colour shows heading, from {slow} (left) to {fast} (right)."))
            }
            ColorBy::Index => say(&format!("Colour runs from {slow} (first) to {fast} (last).")),
            ColorBy::Formula(formula) => {
                say(&format!("Colour shows {formula}, from {slow} (low) to {fast} (high)."))
            }
        }
        for words in self.view.text.iter().filter_map(|notice| notice.words(world)) {
            say(&format!("It says: {}.", words.replace('\n', " ").trim_end_matches('.')));
        }
        if world.spring_count() > 0 {
            say(&format!(
                "{}: thin and {} when stretched, thick and {} when compressed.",
                count(world.spring_count(), "spring"),
                palette.stretched.word(),
                palette.compressed.word()
            ));
        }
        let walls = |sensors: bool| {
            world.walls().filter(|wall| wall.is_enabled() && wall.is_sensor() == sensors).count()
        };
        for (number, noun) in [
            (walls(false), "solid wall"),
            (walls(true), "dashed sensor"),
            (world.blobs().count() - looks.forms.jellies.len(), "tinted blob"),
            (world.emitters().len(), "emitter"),
            (self.view.plot.len(), "plot"),
        ] {
            if number > 0 {
                say(&format!("{}.", count(number, noun)));
            }
        }
        match world.bounds().map(|bounds| bounds.kind()) {
            Some(BoundsKind::Wrap) => say("What leaves by one side comes back by the other."),
            Some(BoundsKind::Remove) => say("What leaves the bounds is removed."),
            Some(_) => say("Bounds keep the bodies in."),
            None => {}
        }
        if D > 2 {
            say("The view is 3D: further things are smaller and fainter.");
        }
        let acting = || world.forces().map(|(_, force)| force).filter(|force| force.is_enabled());
        let mut forces: Vec<String> = acting().take(MOST).map(tell_force).collect();
        forces.extend(
            acting().count().checked_sub(MOST + 1).map(|more| format!("{} more", more + 1)),
        );
        if !forces.is_empty() {
            say(&format!("Forces: {}.", forces.join("; ")));
        }
        text
    }
}

/// The first few kinds of body, and how many bodies are of other kinds.
fn crowds<const D: usize>(looks: &Looks<'_, D>, lens: &Lens, shot: &Shot) -> (Vec<Crowd>, usize) {
    let (mut crowds, mut others) = (Vec::<Crowd>::new(), 0);
    sprites::each(looks, lens, shot, |sprite, body, look| {
        let (group, figure, form) = (body.groups().first(), sprite.figure, sprite.form);
        let color = match form {
            Form::Liquid => looks.liquid_color(body, look),
            _ => looks.color(body, look),
        };
        let is_alike =
            |it: &Crowd| (it.figure, it.form, it.group.as_ref()) == (figure, form, group);
        let known = crowds.iter().position(is_alike);
        let index = known.unwrap_or(crowds.len());
        if index == MOST {
            return others += 1;
        }
        if known.is_none() {
            let (group, name) = (group.cloned(), body.name().map(Into::into));
            let sums = [Vector::ZERO; 2];
            crowds.push(Crowd { group, figure, form, color: Some(color), count: 0, sums, name });
        }
        let crowd = &mut crowds[index];
        let share =
            |axis: usize| (sprite.seen.pixel[axis] / shot.size[axis] as f32).clamp(-0.1, 1.1);
        crowd.sums[0] += Vector::from_fn(share);
        crowd.sums[1] += Vector::from_fn(|axis| share(axis) * share(axis));
        crowd.color = crowd.color.filter(|shared| *shared == color);
        crowd.count += 1;
    });
    (crowds, others)
}

/// Such as "chase (pursue) on wolves, target the nearest of sheep".
fn tell_force<const D: usize>(force: &AppliedForce<D>) -> String {
    let values = force.to_value();
    let mut text = force.name().replace('_', " ");
    if !force.name().starts_with(force.kind()) {
        text += &format!(" ({})", force.kind().replace('_', " "));
    }
    text += &format!(" on {}", values.get("on").map_or("all".to_owned(), names));
    for param in force.declared().iter().filter(|param| param.kind == Kind::Target(D)) {
        let target = match values.get(param.name) {
            Some(Value::List(_)) => "a marked point".to_owned(),
            Some(target) => match target.get("nearest") {
                Some(group) => format!("the nearest of {}", names(group)),
                None => names(target),
            },
            None => continue,
        };
        text += &format!(", its {} being {target}", param.name);
    }
    text
}

fn names(value: &Value) -> String {
    match value {
        Value::Text(name) => name.clone(),
        Value::List(all) => all.iter().take(MOST).map(names).collect::<Vec<_>>().join(" and "),
        id => format!("body {id}"),
    }
}
