//! Ranks digits within teams of up to 32 invocations: the multi-split at the heart of a GPU's radix sort.
//!
//! Each member holds one digit a round, and needs its *peers*, the members that hold the same. Where every team lies in
//! one subgroup, a ballot on each bit of the digit finds them. Elsewhere they meet in workgroup memory. The kernel
//! itself looks which is the case, since a device promises neither the size of its subgroups nor that they are full.

use planish_gpu::prelude::*;

use super::tiles::Shape;
use crate::order::key::{DIGIT_BITS, DIGITS};

/// An invocation's place among the teams of its workgroup.
#[derive(Clone, Copy)]
pub struct Team {
    shape: Shape,
    pub index: Val<u32>,
    pub member: Val<u32>,
    /// Whether every team lies in one subgroup, on a device that has subgroups.
    in_subgroups: Option<Val<bool>>,
}

impl Team {
    pub fn join(shape: Shape) -> Team {
        let by_lane = || (lane() / shape.team_size, lane() % shape.team_size);
        let mut team = Team { shape, index: by_lane().0, member: by_lane().1, in_subgroups: None };
        if shape.ballot_words > 0 {
            // Each aligned run of a subgroup's lanes takes a number, if all of its lanes are active.
            let (whole_teams, number) = (Shared::<u32>::new(1), var(0));
            let member = subgroup::lane() % shape.team_size;
            let is_whole = team.vote(val(true)).eq(team.everyone()) & subgroup::lane().lt(32 * shape.ballot_words);
            if_(is_whole & member.eq(0), || number.set(whole_teams.atomic_add(0, 1)));
            let in_subgroups = whole_teams.uniform_at(0).eq(shape.teams);
            let by_subgroup = || (subgroup::shuffle(number, subgroup::lane() - member), member);
            (team.index, team.member) = if_else(in_subgroups, by_subgroup, by_lane);
            team.in_subgroups = Some(in_subgroups);
        }
        team
    }

    /// Where this team keeps its count of a digit.
    pub fn slot(self, digit: Val<u32>) -> Val<u32> {
        self.index * DIGITS + digit
    }

    /// For each digit, how often the team has had the same one in earlier rounds and in lower members.
    ///
    /// `counts` must be zeros, and ends as each team's count of each digit. `spare` is as long, and is overwritten. A
    /// barrier is needed before, and one after.
    pub fn rank(self, digits: &[Val<u32>], counts: Shared<u32>, spare: Shared<u32>) -> Vec<Val<u32>> {
        let ranks: Vec<Var<u32>> = digits.iter().map(|_| var(0)).collect();
        let rounds = || digits.iter().copied().zip(&ranks);
        let by_ballots = || {
            for (digit, rank) in rounds() {
                rank.set(self.rank_by_ballots(digit, counts));
            }
        };
        let in_memory = || {
            self.shape.clear_counts(spare);
            barrier();
            for (digit, rank) in rounds() {
                rank.set(self.rank_in_memory(digit, counts, spare));
            }
        };
        match self.in_subgroups {
            Some(in_subgroups) => if_else(in_subgroups, by_ballots, in_memory),
            None => in_memory(),
        }
        ranks.iter().map(|rank| rank.get()).collect()
    }

    fn rank_by_ballots(self, digit: Val<u32>, counts: Shared<u32>) -> Val<u32> {
        let peers = (0..DIGIT_BITS).fold(val(self.everyone()), |peers, bit| {
            let is_set = (digit & (1 << bit)).ne(0);
            peers & (self.vote(is_set) ^ is_set.select::<u32>(0, u32::MAX))
        });
        let (below, earlier) = (self.count_below(peers), var(0));
        // The shuffle waits for the addition, so those of one round are over before the next begins.
        if_(below.eq(0), || earlier.set(counts.atomic_add(self.slot(digit), peers.count_ones())));
        subgroup::shuffle::<u32>(earlier, subgroup::lane() - self.member + peers.trailing_zeros()) + below
    }

    fn rank_in_memory(self, digit: Val<u32>, counts: Shared<u32>, holders: Shared<u32>) -> Val<u32> {
        let (slot, own_bit) = (self.slot(digit), 1 << self.member);
        holders.atomic_xor(slot, own_bit);
        barrier();
        let (peers, earlier) = (holders.at(slot), counts.at(slot));
        barrier();
        // A member may clear its own bit while the others start the next round, which saves a third barrier.
        holders.atomic_xor(slot, own_bit);
        let below = self.count_below(peers);
        if_(below.eq(0), || counts.set(slot, earlier + peers.count_ones()));
        earlier + below
    }

    fn count_below(self, members: Val<u32>) -> Val<u32> {
        (members & ((1 << self.member) - 1)).count_ones()
    }

    fn everyone(self) -> u32 {
        u32::MAX >> (32 - self.shape.team_size)
    }

    /// A bit for each member in which the condition holds, if the team lies in one subgroup.
    fn vote(self, condition: Val<bool>) -> Val<u32> {
        let (words, lane) = (subgroup::ballot(condition).fields(), subgroup::lane());
        let others = (1..self.shape.ballot_words).zip(&words[1..]);
        let word = others.fold(words[0], |word, (i, &other)| (lane / 32).eq(i).select(other, word));
        (word >> (lane & (32 - self.shape.team_size))) & self.everyone()
    }
}

#[cfg(test)]
mod tests {
    use planish_gpu::Interpreter;

    use super::*;
    use crate::{Result, Target, Tuning};

    /// A sort is correct with or without ballots, so only this test shows that they are used.
    #[test]
    fn teams_use_ballots_wherever_they_fit_in_subgroups() -> Result<()> {
        let with_subgroups = |subgroup_size| Device::interpreter(Interpreter { subgroup_size, ..Default::default() });
        let cases = [(4, 4, true), (32, 32, true), (64, 64, true), (8, 32, true), (32, 8, false), (32, 64, false)];
        for (announced, actual, expected) in cases {
            let shape = Shape::new::<u32>(&with_subgroups(announced), &Tuning::new(Target::Gpu));
            let (device, size) = (with_subgroups(actual), shape.teams * shape.team_size);
            let join = kernel("join", |places: InOut<bool>| {
                for_each_group(1, size, |_, _| {
                    let team = Team::join(shape);
                    places.set(team.index * shape.team_size + team.member, team.in_subgroups.unwrap_or(val(false)));
                });
            })?;
            let mut places = device.upload(&vec![!expected; size as usize])?;
            join.run(&device, &mut places)?;
            assert_eq!(places.download()?, vec![expected; size as usize], "{announced} announced, {actual} run");
        }
        Ok(())
    }
}
