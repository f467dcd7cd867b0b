//! Numbers the nodes of a large network so that linked ones are close, as they are in memory too.
//!
//! This is the order of Cuthill and McKee: breadth first from a far corner, least linked first. It
//! turns a shuffled sheet back into runs of springs, along its diagonals.

use super::Network;
use super::explicit_lanes::BLOCK;
use super::tie::Tie;

/// Each node's neighbours.
struct Graph {
    starts: Vec<usize>,
    neighbours: Vec<u32>,
}

impl Graph {
    fn new(nodes: usize, ties: &[Tie]) -> Self {
        let ends = || ties.iter().flat_map(|tie| [(tie.a, tie.b), (tie.b, tie.a)]);
        let (mut starts, mut neighbours) = (vec![0; nodes + 2], vec![0; 2 * ties.len()]);
        ends().for_each(|(from, _)| starts[from + 2] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        for (from, to) in ends() {
            neighbours[starts[from + 1]] = to as u32;
            starts[from + 1] += 1;
        }
        Self { starts, neighbours }
    }

    fn around(&self, node: u32) -> &[u32] {
        &self.neighbours[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    /// Appends the nodes that `root` leads to, breadth first, and marks each with `pass`.
    fn spread(&self, root: u32, pass: u8, marks: &mut [u8], order: &mut Vec<u32>) {
        let mut next = order.len();
        marks[root as usize] = pass;
        order.push(root);
        while let Some(&node) = order.get(next) {
            let children = order.len();
            let is_new =
                |&&other: &&u32| std::mem::replace(&mut marks[other as usize], pass) != pass;
            order.extend(self.around(node).iter().filter(is_new));
            order[children..].sort_unstable_by_key(|&child| (self.around(child).len(), child));
            next += 1;
        }
    }
}

impl<const D: usize> Network<D> {
    /// Does nothing unless many ties join different blocks, and so would be found twice.
    pub(super) fn renumber(&mut self) {
        let crossings = self.ties.iter().filter(|tie| tie.a / BLOCK != tie.b / BLOCK).count();
        if crossings <= self.ties.len() / 4 {
            return;
        }
        let nodes = self.ids.len();
        let (graph, mut marks, mut order) =
            (Graph::new(nodes, &self.ties), vec![0; nodes], Vec::new());
        for node in 0..nodes {
            if marks[node] == 0 {
                let start = order.len();
                graph.spread(node as u32, 1, &mut marks, &mut order);
                let corner = order[order.len() - 1];
                order.truncate(start);
                graph.spread(corner, 2, &mut marks, &mut order);
            }
        }
        let mut numbers = vec![0; nodes];
        order.iter().enumerate().for_each(|(number, &node)| numbers[node as usize] = number);
        self.ids = order.iter().map(|&node| self.ids[node as usize]).collect();
        let ends = self.ties.iter_mut().flat_map(|tie| [&mut tie.a, &mut tie.b]);
        ends.chain(&mut self.shape_nodes).for_each(|node| *node = numbers[*node]);
    }
}
