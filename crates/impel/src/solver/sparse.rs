//! Factorises a system's matrix `A = J W Jᵀ + compliance` as `L D Lᵀ`.
//!
//! Two constraints meet in `A` only if they share a body. Eliminating one joins all that it meets,
//! which may fill in new entries. Taken from the far ends inwards, which is the reverse of a
//! breadth-first order, a chain or a tree fills in none, and so costs in proportion to its links. A
//! mesh fills in a band as wide as it is.

use super::system::Problem;

/// Added to the diagonal, as a share of it, so that constraints that say the same thing share the
/// load and do not divide by zero. It is far below the 1e-4 that a large ratio of masses leaves.
const REDUNDANCY: f64 = 1e-10;

/// The layouts that are kept. A substep solves its systems in the same order each time.
const KEPT_LAYOUTS: usize = 8;

const NONE: u32 = u32::MAX;

/// Which entries of `L` are not zero. It depends only on which bodies each constraint has.
#[derive(Default)]
struct Sparsity {
    /// What it was made for: each term's body, where each constraint's terms end, and the budget.
    bodies: Vec<u32>,
    ends: Vec<u32>,
    budget: usize,
    is_affordable: bool,
    /// The multiplications that factorising takes.
    cost: usize,

    /// For each body, its terms with their constraints, from `body_starts[body]`.
    body_starts: Vec<u32>,
    body_terms: Vec<[u32; 2]>,
    /// The constraints in the order of elimination, and each one's place in that.
    order: Vec<u32>,
    ranks: Vec<u32>,
    /// For each row of `L`, up to `row_ends[row]`: a column, and where that entry is stored.
    row_ends: Vec<u32>,
    row_entries: Vec<[u32; 2]>,
    /// Entries are stored by column, from `column_starts[column]`. Each has its row here.
    column_starts: Vec<u32>,
    entry_rows: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Factors {
    /// The present layout, then others that were used lately.
    layouts: Vec<Sparsity>,
    is_analysed: bool,
    /// The constraints that the values are for. Empty if there are no values.
    included: Vec<bool>,
    entries: Vec<f64>,
    inverse_diagonal: Vec<f64>,
    work: Vec<f64>,
    marks: [Vec<u32>; 2],
}

impl Factors {
    /// To be called when the constraints change.
    #[inline]
    pub fn forget_values(&mut self) {
        self.included.clear();
        self.is_analysed = false;
    }

    /// Finds the layout, and returns whether factorising takes at most `budget` multiplications.
    pub fn analyse<const D: usize>(&mut self, problem: &Problem<D>, budget: usize) -> bool {
        if !std::mem::replace(&mut self.is_analysed, true) {
            let known = self.layouts.iter().position(|layout| layout.is_for(problem, budget));
            if known.is_none() && self.layouts.len() < KEPT_LAYOUTS {
                self.layouts.push(Sparsity::default());
            }
            let place = known.unwrap_or(self.layouts.len() - 1);
            if place > 0 {
                self.layouts[..=place].rotate_right(1);
            }
            if known.is_none() {
                self.layouts[0].make(problem, budget, &mut self.marks);
            }
        }
        self.layouts[0].is_affordable
    }

    /// Factorises the rows and columns of the `included` constraints, unless that is already done.
    /// Returns the multiplications that it took.
    pub fn factorise<const D: usize>(&mut self, problem: &Problem<D>, included: &[bool]) -> usize {
        if self.included == included {
            return 0;
        }
        self.included.clear();
        self.included.extend_from_slice(included);
        let Self { layouts, entries, inverse_diagonal, work, .. } = self;
        let layout = &layouts[0];
        entries.resize(layout.entry_rows.len(), 0.0);
        inverse_diagonal.resize(included.len(), 0.0);
        work.clear();
        work.resize(included.len(), 0.0);

        // Row by row: with the rows above known, row `k` of `L` solves `L D l = A[..k, k]`.
        for (row, &constraint) in layout.order.iter().enumerate() {
            let constraint = constraint as usize;
            if !included[constraint] {
                layout.row(row).iter().for_each(|&[_, at]| entries[at as usize] = 0.0);
                inverse_diagonal[row] = 0.0;
                continue;
            }
            for term in &problem.terms[problem.term_range(constraint)] {
                for &[other_term, other] in layout.terms_on(term.body) {
                    let column = layout.ranks[other as usize] as usize;
                    if column < row && included[other as usize] {
                        work[column] += problem.coupling(term, &problem.terms[other_term as usize]);
                    }
                }
            }
            let least = REDUNDANCY * problem.responses[constraint];
            let mut diagonal =
                problem.responses[constraint] + problem.constraints[constraint].compliance + least;
            for &[column, at] in layout.row(row) {
                let value = std::mem::take(&mut work[column as usize]);
                let above = layout.column_starts[column as usize] as usize..at as usize;
                for (&other, entry) in layout.entry_rows[above.clone()].iter().zip(&entries[above])
                {
                    work[other as usize] -= entry * value;
                }
                let entry = value * inverse_diagonal[column as usize];
                entries[at as usize] = entry;
                diagonal -= entry * value;
            }
            inverse_diagonal[row] = 1.0 / if diagonal > least { diagonal } else { least };
        }
        layout.cost
    }

    /// Replaces `values`, one for each constraint, by `A⁻¹ values`. Those left out get zero.
    pub fn solve(&mut self, values: &mut [f64]) {
        let (layout, work) = (&self.layouts[0], &mut self.work);
        for (row, &constraint) in layout.order.iter().enumerate() {
            let known = layout.row(row).iter();
            work[row] = known.fold(values[constraint as usize], |left, &[column, at]| {
                left - self.entries[at as usize] * work[column as usize]
            });
        }
        work.iter_mut().zip(&self.inverse_diagonal).for_each(|(value, inverse)| *value *= inverse);
        for (row, &constraint) in layout.order.iter().enumerate().rev() {
            let value = work[row];
            values[constraint as usize] = value;
            for &[column, at] in layout.row(row) {
                work[column as usize] -= self.entries[at as usize] * value;
            }
        }
    }
}

impl Sparsity {
    fn is_for<const D: usize>(&self, problem: &Problem<D>, budget: usize) -> bool {
        self.budget == budget
            && self.ends.iter().eq(&problem.ends)
            && self.bodies.iter().zip(&problem.terms).all(|(&body, term)| body == term.body)
    }

    #[inline(always)]
    fn terms_on(&self, body: u32) -> &[[u32; 2]] {
        let starts = &self.body_starts[body as usize..];
        &self.body_terms[starts[0] as usize..starts[1] as usize]
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[[u32; 2]] {
        let start = row.checked_sub(1).map_or(0, |before| self.row_ends[before]);
        &self.row_entries[start as usize..self.row_ends[row] as usize]
    }

    fn make<const D: usize>(
        &mut self,
        problem: &Problem<D>,
        budget: usize,
        marks: &mut [Vec<u32>; 2],
    ) {
        self.bodies.clear();
        self.bodies.extend(problem.terms.iter().map(|term| term.body));
        self.ends.clone_from(&problem.ends);
        self.budget = budget;
        self.list_terms_by_body(problem);
        self.choose_order(problem, &mut marks[0]);
        self.is_affordable = self.find_rows(problem, marks);
        if self.is_affordable {
            self.lay_out_columns();
        }
    }

    /// A counting sort. Counts go two up, so that after each has served as its body's cursor it is
    /// the start of the next.
    fn list_terms_by_body<const D: usize>(&mut self, problem: &Problem<D>) {
        let starts = &mut self.body_starts;
        starts.clear();
        starts.resize(problem.bodies.len() + 2, 0);
        self.bodies.iter().for_each(|&body| starts[body as usize + 2] += 1);
        (1..starts.len()).for_each(|body| starts[body] += starts[body - 1]);
        self.body_terms.resize(self.bodies.len(), [0; 2]);
        for constraint in 0..self.ends.len() {
            for term in problem.term_range(constraint) {
                let cursor = &mut starts[self.bodies[term] as usize + 1];
                self.body_terms[*cursor as usize] = [term as u32, constraint as u32];
                *cursor += 1;
            }
        }
    }

    fn choose_order<const D: usize>(&mut self, problem: &Problem<D>, body_marks: &mut Vec<u32>) {
        body_marks.clear();
        body_marks.resize(problem.bodies.len(), NONE);
        self.ranks.clear();
        self.ranks.resize(self.ends.len(), NONE);
        self.order.clear();
        for first in 0..self.ends.len() {
            if self.ranks[first] == NONE {
                // A search from anywhere ends at a far corner, from which the band is narrowest.
                let start = self.order.len();
                self.spread(problem, first as u32, 0, body_marks);
                let corner = self.order[self.order.len() - 1];
                self.order.truncate(start);
                self.spread(problem, corner, 1, body_marks);
            }
        }
        self.order.reverse();
        self.order
            .iter()
            .zip(0..)
            .for_each(|(&constraint, rank)| self.ranks[constraint as usize] = rank);
    }

    /// Adds to `order` the constraints that `root` leads to, breadth first. It marks them, in `ranks`,
    /// and their bodies with `pass`.
    fn spread<const D: usize>(
        &mut self,
        problem: &Problem<D>,
        root: u32,
        pass: u32,
        body_marks: &mut [u32],
    ) {
        let mut next = self.order.len();
        self.ranks[root as usize] = pass;
        self.order.push(root);
        while let Some(&constraint) = self.order.get(next) {
            next += 1;
            for &body in &self.bodies[problem.term_range(constraint as usize)] {
                if std::mem::replace(&mut body_marks[body as usize], pass) == pass {
                    continue;
                }
                let starts = &self.body_starts[body as usize..];
                for &[_, other] in &self.body_terms[starts[0] as usize..starts[1] as usize] {
                    if std::mem::replace(&mut self.ranks[other as usize], pass) != pass {
                        self.order.push(other);
                    }
                }
            }
        }
    }

    /// Finds each row's columns, and counts each column's entries, unless that passes the budget.
    ///
    /// A column's parent is the first row below the diagonal in which it has an entry. A row has an
    /// entry in each column in which `A` has one, and in all of those columns' ancestors.
    fn find_rows<const D: usize>(
        &mut self,
        problem: &Problem<D>,
        marks: &mut [Vec<u32>; 2],
    ) -> bool {
        for marks in marks.iter_mut() {
            marks.clear();
            marks.resize(self.order.len(), NONE);
        }
        let [parents, last_rows] = marks;
        self.column_starts.clear();
        self.column_starts.resize(self.order.len() + 1, 0);
        self.row_ends.clear();
        self.row_entries.clear();
        let mut cost = 0;
        for (&constraint, row) in self.order.iter().zip(0..) {
            let start = self.row_entries.len();
            for &body in &self.bodies[problem.term_range(constraint as usize)] {
                let starts = &self.body_starts[body as usize..];
                cost += (starts[1] - starts[0]) as usize;
                for &[_, other] in &self.body_terms[starts[0] as usize..starts[1] as usize] {
                    let mut column = self.ranks[other as usize];
                    while column < row
                        && std::mem::replace(&mut last_rows[column as usize], row) != row
                    {
                        let count = &mut self.column_starts[column as usize + 1];
                        self.row_entries.push([column, *count]);
                        *count += 1;
                        cost += *count as usize;
                        parents[column as usize] = parents[column as usize].min(row);
                        column = parents[column as usize];
                    }
                }
            }
            if cost > self.budget {
                return false;
            }
            self.row_entries[start..].sort_unstable();
            self.row_ends.push(self.row_entries.len() as u32);
        }
        self.cost = cost;
        true
    }

    fn lay_out_columns(&mut self) {
        let starts = &mut self.column_starts;
        (1..starts.len()).for_each(|column| starts[column] += starts[column - 1]);
        self.entry_rows.resize(self.row_entries.len(), 0);
        let mut start = 0;
        for (&end, row) in self.row_ends.iter().zip(0..) {
            for [column, at] in &mut self.row_entries[start..end as usize] {
                *at += starts[*column as usize];
                self.entry_rows[*at as usize] = row;
            }
            start = end as usize;
        }
    }
}
