//! Pressure inside a closed skin of bodies.
//!
//! `pressure = stiffness * (1 - V / target)`, where `V` is the enclosed area or volume and `target` is
//! `inflate * volume`. Each body feels the pressure times the gradient of `V`. Being linear in `V`, it
//! stays finite when the blob is flattened, and turns an inside-out blob back again.

use super::shape_element::enclosed;
use super::{settle, settled_id};
use crate::bodies::Bodies;
use crate::math::{Space, sort_by};
use crate::{BodyId, BodyKey, Error, Params, Result, Vector};

/// Gas pressure inside a ring of bodies, or in 3D a closed mesh. Springs must hold the skin
/// together, and it bursts if one along an edge tears.
///
/// ```
/// let balloon = impel::Blob::new(["a", "b", "c", "d"], 200.0).inflate(1.2);
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Blob {
    /// The bodies of its skin; in 2D, in order around it.
    #[param(no_builder)]
    bodies: Vec<BodyKey>,
    /// The pressure that it would give if it were squeezed flat.
    #[param(unit = "pressure", range = NON_NEGATIVE)]
    pub(super) stiffness: f32,
    /// 3D only: triangles that close it, all wound the same way, as places in `bodies` from 0.
    faces: Option<Vec<Vec<u32>>>,
    /// How many times its `volume` the gas would fill if the skin let it.
    #[param(default = 1.0, range = POSITIVE)]
    inflate: f32,
    /// Pressure for each unit of relative change in volume a second.
    #[param(default = 0.0, unit = "pressure·s", range = NON_NEGATIVE)]
    pub(super) damping: f32,
    /// Its area or volume at rest, negative if the skin is wound clockwise. By default, its starting one.
    #[param(unit = "length² or length³")]
    volume: Option<f32>,
}

impl Blob {
    /// Gas with no skin yet, for a [`Balloon`](crate::structures::Balloon).
    #[must_use]
    pub fn with_stiffness(stiffness: f32) -> Self {
        Self::new(Vec::<BodyKey>::new(), stiffness)
    }

    /// The same gas in another skin.
    pub(crate) fn inside(self, bodies: &[BodyId], faces: Option<&[[u32; 3]]>) -> Self {
        let bodies = bodies.iter().map(|&id| id.into()).collect();
        let faces = faces.map(|faces| faces.iter().map(Vec::from).collect());
        Self { bodies, faces, ..self }
    }

    /// The bodies of its skin, once it is in a world.
    pub fn ids(&self) -> impl Iterator<Item = BodyId> + Clone {
        self.bodies.iter().filter_map(settled_id)
    }

    /// In 3D, its triangles, as places in [`ids`](Self::ids).
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.faces.iter().flatten().filter_map(|face| face[..].try_into().ok())
    }

    /// Checks it, and fills in what it takes from the world as it is now.
    pub(crate) fn settled<const D: usize>(
        mut self,
        bodies: &Bodies<D>,
        space: &Space<D>,
    ) -> Result<Self> {
        self.validate()?;
        self.check_skin(D)?;
        let mut points = Vec::with_capacity(self.bodies.len());
        for (index, key) in self.bodies.iter_mut().enumerate() {
            let row = settle(bodies, key).map_err(|error| error.at(index).at("bodies"))?;
            points.push(bodies.state.position.get(row));
        }
        let from_first = |index: usize| space.offset(points[0], points[index]);
        let triangles: Vec<_> = self.triangles().collect();
        let now = enclosed(&triangles, from_first, &mut vec![Vector::ZERO; points.len()]);
        if !self.volume.get_or_insert(now).is_normal() {
            return Err(Error::invalid("the blob's skin encloses nothing").at("bodies"));
        }
        Ok(self)
    }

    pub(super) fn target(&self) -> f32 {
        self.inflate * self.volume.unwrap_or(0.0)
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = (BodyId, BodyId)> {
        let count = self.bodies.len() as u32;
        let ring = (0..count)
            .filter(|_| self.faces.is_none())
            .map(move |place| [place, (place + 1) % count]);
        let edges = ring.chain(self.triangles().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]));
        edges.filter_map(|[a, b]| {
            settled_id(&self.bodies[a as usize]).zip(settled_id(&self.bodies[b as usize]))
        })
    }

    fn check_skin(&self, dimensions: usize) -> Result<()> {
        let count = self.bodies.len();
        if count <= dimensions {
            return Err(Error::invalid(format!("a blob needs at least {} bodies", dimensions + 1))
                .at("bodies"));
        }
        let faces = match (&self.faces, dimensions) {
            (None, 2) => return Ok(()),
            (Some(_), 2) => return Err(Error::invalid("is for 3D").at("faces")),
            (None, _) => return Err(Error::invalid("a 3D blob needs `faces`")),
            (Some(faces), _) => faces,
        };
        let malformed =
            |face: &Vec<u32>| face.len() != 3 || face.iter().any(|&place| place as usize >= count);
        if let Some(index) = faces.iter().position(malformed) {
            return Err(Error::invalid(format!("must be three numbers below {count}"))
                .at(index)
                .at("faces"));
        }
        // A closed skin, wound one way, runs along each edge as often in each direction.
        let mut forward: Vec<_> =
            self.triangles().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        let mut backward: Vec<_> = forward.iter().map(|&(a, b)| (b, a)).collect();
        sort_by(&mut forward, Ord::cmp);
        sort_by(&mut backward, Ord::cmp);
        match forward
            .iter()
            .zip(&backward)
            .find(|(one, other)| one != other)
            .map(|(one, other)| one.min(other))
        {
            Some((a, b)) => Err(Error::invalid(format!(
                "the skin is open, or wound both ways, between {a} and {b}"
            ))
            .at("faces")),
            None => Ok(()),
        }
    }
}
