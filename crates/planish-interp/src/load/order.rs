//! Puts a function's blocks in the order in which invocations reconverge.

/// A block's edges, as indices of blocks.
#[derive(Default)]
pub struct Links {
    /// The merge block and then the continue target, if it is a header.
    pub declared: Vec<usize>,
    pub targets: Vec<usize>,
}

/// The blocks that control can reach from the first, each construct's before its continue target and its merge.
pub fn structured_order(blocks: &[Links]) -> Vec<usize> {
    let mut is_reached = vec![false; blocks.len()];
    for block in postorder(blocks, false) {
        is_reached[block] = true;
    }
    // What a depth-first search visits first comes last in reverse postorder.
    postorder(blocks, true).into_iter().rev().filter(|&block| is_reached[block]).collect()
}

fn postorder(blocks: &[Links], follows_declared: bool) -> Vec<usize> {
    let successors = |block: usize| {
        let Links { declared, targets } = &blocks[block];
        (block, declared.iter().filter(move |_| follows_declared).chain(targets.iter().rev()))
    };
    let (mut order, mut is_seen, mut stack) = (Vec::new(), vec![false; blocks.len()], vec![successors(0)]);
    is_seen[0] = true;
    while let Some((block, rest)) = stack.last_mut() {
        match rest.find(|&&next| !is_seen[next]) {
            Some(&next) => {
                is_seen[next] = true;
                stack.push(successors(next));
            }
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order
}
