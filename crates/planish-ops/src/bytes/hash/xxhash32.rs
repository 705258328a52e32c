//! XXH32, the 32-bit hash of the xxHash family.

use planish_gpu::prelude::*;

use super::{Hash, Message};

const PRIMES: [u32; 5] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d, 0x27d4_eb2f, 0x1656_67b1];

pub(super) struct XxHash32;

impl XxHash32 {
    pub(super) fn initial(seed: u32) -> [u32; 4] {
        [PRIMES[0].wrapping_add(PRIMES[1]), PRIMES[1], 0, PRIMES[0].wrapping_neg()].map(|it| it.wrapping_add(seed))
    }
}

impl Hash for XxHash32 {
    type State = [u32; 4];
    type Digest = u32;
    const NAME: &str = "xxhash32";
    const BLOCK_BYTES: u32 = 16;

    fn absorb(state: Val<[u32; 4]>, message: Message, block: Val<u32>) -> Val<[u32; 4]> {
        let state = state.fields();
        let words = message.words::<4>(block * Self::BLOCK_BYTES);
        val([0, 1, 2, 3].map(|i| (state[i] + words[i] * PRIMES[1]).rotate_left(13) * PRIMES[0]))
    }

    fn finish(state: Val<[u32; 4]>, message: Message) -> Val<u32> {
        let ([a, b, c, d], len) = (state.fields(), message.len);
        let merged = a.rotate_left(1) + b.rotate_left(7) + c.rotate_left(12) + d.rotate_left(18);
        // Until it has absorbed a block, `c` is the seed.
        let hash = var(len.lt(Self::BLOCK_BYTES).select::<u32>(c + PRIMES[4], merged) + len);
        for_step(len & !(Self::BLOCK_BYTES - 1)..len & !3, 4, |at| {
            let [word] = message.words(at);
            hash.set((hash + word * PRIMES[2]).rotate_left(17) * PRIMES[3]);
        });
        for_(len & !3..len, |at| hash.set((hash + message.byte(at) * PRIMES[4]).rotate_left(11) * PRIMES[0]));

        let hash = (hash ^ (hash >> 15)) * PRIMES[1];
        let hash = (hash ^ (hash >> 13)) * PRIMES[2];
        hash ^ (hash >> 16)
    }
}
