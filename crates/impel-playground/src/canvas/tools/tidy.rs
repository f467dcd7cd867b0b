//! Making a polygon of a line that was drawn by hand.

use impel::Vector;

type Point = Vector<2>;

pub(super) fn area(ring: &[Point]) -> f32 {
    let part = |edge: &[Point]| (edge[0] - ring[0]).perpendicular().dot(edge[1] - ring[0]);
    ring.windows(2).map(part).sum::<f32>().abs() / 2.0
}

/// The points that keep a line within `tolerance` of where it was (Douglas and Peucker's method).
pub(super) fn simplified(line: &[Point], tolerance: f32) -> Vec<Point> {
    let Some(&first) = line.first() else { return Vec::new() };
    let (mut kept, mut from, mut ends) = (vec![first], 0, vec![line.len() - 1]);
    while let Some(&to) = ends.last() {
        let (way, length) = (line[to] - line[from]).direction_and_length();
        let gap = |place: usize| {
            let offset = line[place] - line[from];
            (offset - way * way.dot(offset).max(0.0).min(length)).length()
        };
        let farthest = (from + 1..to).max_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        match farthest.filter(|&place| gap(place) > tolerance) {
            Some(place) => ends.push(place),
            None => {
                kept.push(line[to]);
                from = to;
                ends.pop();
            }
        }
    }
    // A line that ends where it began has that corner once.
    if kept.last().is_some_and(|&last| (last - first).length() <= tolerance) {
        kept.pop();
    }
    kept
}

/// Where two segments cross.
fn crossing([a, b]: [Point; 2], [c, d]: [Point; 2]) -> Option<Point> {
    let slant = (b - a).perpendicular().dot(d - c);
    let shares = [d - c, b - a].map(|way| (c - a).perpendicular().dot(way) / slant);
    shares.iter().all(|share| (0.0..=1.0).contains(share)).then(|| a + (b - a) * shares[0])
}

/// Cuts off the smaller loop wherever a ring crosses itself, and gives the area that is lost.
pub(super) fn untangle(ring: &mut Vec<Point>) -> f32 {
    let mut lost = 0.0;
    loop {
        let count = ring.len();
        let edge = |place: usize| [ring[place], ring[(place + 1) % count]];
        let apart = |first: usize| first + 2..count - usize::from(first == 0);
        let found = (0..count).find_map(|first| {
            apart(first).find_map(|last| Some((first, last, crossing(edge(first), edge(last))?)))
        });
        let Some((first, last, at)) = found else { return lost };
        let mut cut: Vec<Point> = ring.splice(first + 1..=last, [at]).chain([at]).collect();
        if area(&cut) > area(ring) {
            std::mem::swap(&mut cut, ring);
        }
        lost += area(&cut);
    }
}
