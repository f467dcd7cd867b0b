//! From the world to pixels and back.

use std::f32::consts::FRAC_PI_2;

use impel::Vector;

type Point = Vector<3>;

/// How a viewer has moved away from the scene's own framing. The default has not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The centre and half sizes of the framed box. Once set, automatic framing stops moving it.
    taken: Option<(Point, Point)>,
    /// Added to the scene's yaw and pitch, in radians.
    turned: [f32; 2],
    zoom: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { taken: None, turned: [0.0; 2], zoom: 1.0 }
    }
}

impl Camera {
    /// Drags the picture by `pixels`.
    pub fn pan(&mut self, lens: &Lens, pixels: [f32; 2]) {
        let shift = (lens.right * pixels[0] - lens.up * pixels[1]) / lens.scale;
        self.take(lens.center - shift, lens.half);
    }

    /// Magnifies the picture by `factor`, and keeps the pixel `about` where it is.
    pub fn zoom(&mut self, lens: &Lens, factor: f32, about: [f32; 2]) {
        let pivot = Point::from(lens.unproject(about, lens.center()));
        let zoom = (self.zoom * factor).clamp(1e-4, 1e5);
        if zoom.is_finite() {
            self.take(pivot + (lens.center - pivot) * (self.zoom / zoom), lens.half);
            self.zoom = zoom;
        }
    }

    /// Widens the framed box of a flat picture to hold a pixel, which then stays in view whatever
    /// shape the picture takes. This picture does not change.
    pub fn keep_in_view(&mut self, lens: &Lens, pixel: [f32; 2]) {
        let fit = (lens.middle[0] / lens.half.x()).min(lens.middle[1] / lens.half.y());
        let needed =
            |axis: usize| (pixel[axis] - lens.middle[axis]).abs().min(lens.middle[axis]) / fit;
        let [x, y] = [0, 1].map(|axis| needed(axis).max(lens.half[axis]));
        let half = Point::from([x, y, 0.0]);
        if lens.is_flat() && half != lens.half {
            self.take(lens.center, half);
        }
    }

    /// Turns a 3D scene as if it were dragged by `pixels`.
    pub fn orbit(&mut self, pixels: [f32; 2]) {
        const RADIANS_A_PIXEL: f32 = 0.006;
        self.turned[0] -= pixels[0] * RADIANS_A_PIXEL;
        self.turned[1] = (self.turned[1] + pixels[1] * RADIANS_A_PIXEL).clamp(-2.0, 2.0);
    }

    fn take(&mut self, center: Point, half: Point) {
        if center.is_finite() {
            self.taken = Some((center, half));
        }
    }
}

/// Where a 3D scene is seen from, in radians.
#[derive(Clone, Copy)]
pub(super) struct Angles {
    pub yaw: f32,
    pub pitch: f32,
    pub fov: f32,
}

/// A point as the camera sees it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Seen {
    pub pixel: [f32; 2],
    /// Pixels for each unit of length, at its depth.
    pub scale: f32,
    /// From -1 at the front of the scene to 1 at its back; 0 in 2D.
    pub depth: f32,
}

/// The mapping between the world and one picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    center: Point,
    half: Point,
    right: Point,
    up: Point,
    forward: Point,
    /// One over the distance from the eye to the centre; 0 with no perspective.
    nearness: f32,
    /// One over half the scene's depth.
    shallowness: f32,
    scale: f32,
    middle: [f32; 2],
}

/// Nothing nearer to the eye than this share of the centre's distance is drawn.
const NEAR: f32 = 0.05;

impl Lens {
    /// Fits the box of `center` and `half` sizes into a picture, flat unless there are `angles`.
    pub(super) fn new(
        size: [u32; 2],
        (center, half): (Point, Point),
        zoom: f32,
        angles: Option<Angles>,
        camera: &Camera,
    ) -> Self {
        let (center, half) = camera.taken.unwrap_or((center, half));
        let zoom = zoom * camera.zoom;
        let middle = size.map(|side| side.max(1) as f32 / 2.0);
        let fit = |wide: f32, high: f32| (middle[0] / wide).min(middle[1] / high).min(1e12) * zoom;
        let flat = Self {
            center,
            half,
            right: [1.0, 0.0, 0.0].into(),
            up: [0.0, 1.0, 0.0].into(),
            forward: Point::ZERO,
            nearness: 0.0,
            shallowness: 0.0,
            scale: fit(half.x(), half.y()),
            middle,
        };
        let Some(Angles { yaw, pitch, fov }) = angles else { return flat };

        let (sin_yaw, cos_yaw) = libm::sincosf(yaw + camera.turned[0]);
        let (sin, cos) = libm::sincosf((pitch + camera.turned[1]).clamp(-FRAC_PI_2, FRAC_PI_2));
        // The fit is that of the cylinder that the box sweeps, so turning does not change it.
        let round = libm::hypotf(half.x(), half.z());
        let radius = half.length().max(1e-12);
        let tangent = libm::tanf(fov / 2.0);
        let high = half.y() * libm::cosf(pitch) + round * libm::sinf(pitch).abs();
        let nearness = tangent / (radius * (1.0 + tangent));
        Self {
            right: [cos_yaw, 0.0, -sin_yaw].into(),
            up: [-sin * sin_yaw, cos, -sin * cos_yaw].into(),
            forward: [-cos * sin_yaw, -sin, -cos * cos_yaw].into(),
            nearness,
            shallowness: 1.0 / radius,
            scale: fit(round, high / (1.0 - round * nearness)),
            ..flat
        }
    }

    /// The same view in a picture whose sides are swapped, with the world's x pointing up.
    pub(crate) fn on_end(self) -> Self {
        let [across, down] = self.middle;
        Self { right: -self.up, up: self.right, middle: [down, across], ..self }
    }

    pub(crate) fn is_on_end(&self) -> bool {
        self.is_flat() && self.up.x() > 0.0
    }

    /// The point in the middle of the picture.
    pub fn center(&self) -> [f32; 3] {
        self.center.into()
    }

    /// Pixels for each unit of length, at the centre.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    pub(crate) fn is_flat(&self) -> bool {
        self.shallowness == 0.0
    }

    /// About how far from the centre the corners of the picture are.
    pub(crate) fn reach(&self) -> f32 {
        libm::hypotf(self.middle[0], self.middle[1]) / self.scale
    }

    /// Where a point is in the picture, unless it is behind the camera.
    pub fn project(&self, point: [f32; 3]) -> Option<[f32; 2]> {
        self.see(point).map(|seen| seen.pixel)
    }

    /// The point under a pixel that is as far from the camera as `like`.
    pub fn unproject(&self, pixel: [f32; 2], like: [f32; 3]) -> [f32; 3] {
        let away = (Point::from(like) - self.center).dot(self.forward);
        let length = (1.0 + away * self.nearness).max(NEAR) / self.scale;
        let across =
            self.right * (pixel[0] - self.middle[0]) - self.up * (pixel[1] - self.middle[1]);
        (self.center + self.forward * away + across * length).into()
    }

    /// How far a point lies to the right of the centre, above it and beyond it.
    #[inline(always)]
    fn turn(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        let along = |axis: Point| x * axis[0] + y * axis[1] + z * axis[2];
        [along(self.right), along(self.up), along(self.forward)]
    }

    #[inline(always)]
    pub(crate) fn see(&self, [x, y, z]: [f32; 3]) -> Option<Seen> {
        let [x, y, away] = self.turn([x - self.center[0], y - self.center[1], z - self.center[2]]);
        let distance = 1.0 + away * self.nearness;
        let scale = self.scale / distance;
        let pixel = [self.middle[0] + x * scale, self.middle[1] - y * scale];
        (distance >= NEAR).then_some(Seen { pixel, scale, depth: away * self.shallowness })
    }

    /// Which way a direction points in the picture.
    #[inline(always)]
    pub(crate) fn heading(&self, direction: [f32; 3]) -> [f32; 2] {
        let [x, y, _] = self.turn(direction);
        [x, -y]
    }

    /// The ends of the part of a segment that is in front of the camera.
    #[inline]
    pub(crate) fn segment(&self, from: [f32; 3], to: [f32; 3]) -> Option<[Seen; 2]> {
        let cut = |inside: [f32; 3], outside: [f32; 3]| {
            let (inside, outside) = (Point::from(inside), Point::from(outside));
            let room = |end: Point| 1.0 + (end - self.center).dot(self.forward) * self.nearness;
            let share = (room(inside) - 1.01 * NEAR) / (room(inside) - room(outside));
            self.see((inside + (outside - inside) * share).into())
        };
        match (self.see(from), self.see(to)) {
            (Some(from), Some(to)) => Some([from, to]),
            (Some(seen), None) => Some([seen, cut(from, to)?]),
            (None, Some(seen)) => Some([cut(to, from)?, seen]),
            (None, None) => None,
        }
    }
}
