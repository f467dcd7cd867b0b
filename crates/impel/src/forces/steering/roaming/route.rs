//! A path measured along its length.

use crate::Vector;
use crate::math::{Space, clamp};

/// Points with no repeats, unrolled across any wrapping. A loop ends with its first point again.
#[derive(Default)]
pub(super) struct Route<const D: usize> {
    points: Vec<Vector<D>>,
    /// How far along each point is.
    marks: Vec<f32>,
    closed: bool,
}

impl<const D: usize> Route<D> {
    pub fn lay(&mut self, points: &[Vector<D>], closed: bool, space: &Space<D>) {
        self.closed = closed;
        self.points.clear();
        self.marks.clear();
        self.points.push(points[0]);
        self.marks.push(0.0);
        let (mut last, mut length) = (points[0], 0.0_f64);
        for &point in points[1..].iter().chain(closed.then_some(&points[0])) {
            let leg = space.offset(last, point);
            let unrolled = point + (leg - (point - last));
            if (length + f64::from(leg.length())) as f32 > length as f32 {
                (last, length) = (unrolled, length + f64::from(leg.length()));
                self.points.push(last);
                self.marks.push(length as f32);
            }
        }
    }

    pub fn length(&self) -> f32 {
        self.marks[self.legs()]
    }

    pub fn legs(&self) -> usize {
        self.marks.len() - 1
    }

    /// The same place on a loop, in its first lap; or the nearest place on an open path.
    pub fn settle(&self, along: f32) -> f32 {
        clamp(along - self.laps(along) * self.length(), 0.0, self.length())
    }

    /// The point so far along. An open path runs on straight past its ends.
    pub fn point(&self, along: f32) -> Vector<D> {
        let laps = self.laps(along);
        let along = along - laps * self.length();
        let leg = self.marks.partition_point(|&mark| mark <= along).clamp(1, self.legs()) - 1;
        let share = (along - self.marks[leg]) / (self.marks[leg + 1] - self.marks[leg]);
        // A loop round a wrapped world does not come back to where it began.
        let lap = self.points[self.legs()] - self.points[0];
        self.points[leg] + (self.points[leg + 1] - self.points[leg]) * share + lap * laps
    }

    /// How far along is the point nearest to `position`, on the first `legs`.
    pub fn nearest(&self, position: Vector<D>, legs: usize, space: &Space<D>) -> f32 {
        let mut best = (f32::INFINITY, 0.0);
        for (ends, mark) in self.points.windows(2).zip(&self.marks).take(legs) {
            let (way, length) = (ends[1] - ends[0]).direction_and_length();
            let from_start =
                space.offset((ends[0] + ends[1]) * 0.5, position) + way * (0.5 * length);
            let along = clamp(from_start.dot(way), 0.0, length);
            let distance = (from_start - way * along).length();
            if distance < best.0 {
                best = (distance, mark + along);
            }
        }
        best.1
    }

    /// How far along each corner from `start` to `end` is, for at most one lap.
    pub fn corners(&self, start: f32, end: f32) -> impl Iterator<Item = f32> {
        let lap_start = self.laps(start) * self.length();
        let first = self.marks.partition_point(|&mark| mark < start - lap_start);
        let count = if self.closed { self.legs() } else { self.legs().saturating_sub(first) };
        let mark = move |index: usize| {
            lap_start
                + self.marks[index % self.legs()]
                + (index / self.legs()) as f32 * self.length()
        };
        (first..first + count).map(mark).take_while(move |&mark| mark <= end)
    }

    fn laps(&self, along: f32) -> f32 {
        if self.closed { (along / self.length()).floor() } else { 0.0 }
    }
}
