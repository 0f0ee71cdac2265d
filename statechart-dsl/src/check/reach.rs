//! Takes a graph as each node's neighbours, and gives the nodes that some path leads to.

/// In no order, the starts among them.
pub fn reach(neighbours: &[Vec<usize>], starts: &[usize]) -> Vec<usize> {
    let (mut met, mut is_met) = (Vec::new(), vec![false; neighbours.len()]);
    let mut ahead = starts.to_vec();
    while let Some(node) = ahead.pop() {
        if !std::mem::replace(&mut is_met[node], true) {
            met.push(node);
            ahead.extend_from_slice(&neighbours[node]);
        }
    }
    met
}
