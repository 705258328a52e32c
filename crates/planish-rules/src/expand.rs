//! Turns the families, alternatives and braces of a rule into separate cases, in the order in which they are tried.

use crate::syntax::Tree;

/// A named list of opcodes.
pub struct Family {
    pub name: String,
    pub members: Vec<String>,
}

impl Family {
    pub fn occurs_in(&self, tree: &Tree) -> bool {
        match tree {
            Tree::Atom(_) => false,
            Tree::Call { heads, operands, .. } => {
                heads.contains(&self.name) || operands.iter().any(|operand| self.occurs_in(operand))
            }
            Tree::Named(_, inner) | Tree::Not(inner) => self.occurs_in(inner),
            Tree::Infix(left, _, right) => self.occurs_in(left) || self.occurs_in(right),
        }
    }
}

/// Replaces each of `families` by its member at `position`.
pub fn substitute(tree: &Tree, families: &[&Family], position: usize) -> Tree {
    let within = |tree: &Tree| substitute(tree, families, position);
    let member = |head: &String| match families.iter().find(|family| family.name == *head) {
        Some(family) => family.members[position].clone(),
        None => head.clone(),
    };
    match tree {
        Tree::Atom(_) => tree.clone(),
        Tree::Call { heads, either_order, operands } => Tree::Call {
            heads: heads.iter().map(member).collect(),
            either_order: *either_order,
            operands: operands.iter().map(within).collect(),
        },
        Tree::Named(name, inner) => Tree::Named(name.clone(), Box::new(within(inner))),
        Tree::Not(inner) => Tree::Not(Box::new(within(inner))),
        Tree::Infix(left, operator, right) => Tree::Infix(Box::new(within(left)), operator, Box::new(within(right))),
    }
}

/// Every pattern with one opcode and one order for each call. Outer choices change slowest.
pub fn alternatives(pattern: &Tree) -> Vec<Tree> {
    match pattern {
        Tree::Named(name, inner) => {
            alternatives(inner).into_iter().map(|inner| Tree::Named(name.clone(), Box::new(inner))).collect()
        }
        Tree::Call { heads, either_order, operands } => {
            let mut lists = combinations(operands);
            if *either_order {
                let reversed: Vec<Tree> = operands.iter().rev().cloned().collect();
                lists.extend(combinations(&reversed));
            }
            let mut calls = Vec::new();
            for head in heads {
                for operands in &lists {
                    calls.push(Tree::Call {
                        heads: vec![head.clone()],
                        either_order: false,
                        operands: operands.clone(),
                    });
                }
            }
            calls
        }
        _ => vec![pattern.clone()],
    }
}

fn combinations(operands: &[Tree]) -> Vec<Vec<Tree>> {
    let Some((first, rest)) = operands.split_first() else { return vec![Vec::new()] };
    let mut lists = Vec::new();
    for first in alternatives(first) {
        for mut list in combinations(rest) {
            list.insert(0, first.clone());
            lists.push(list);
        }
    }
    lists
}
