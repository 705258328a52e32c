//! Hashes, search and UTF-8, against the usual crates and the standard library.

use crate::Match;
use crate::prelude::*;
use aho_corasick::AhoCorasick;
use sha2::{Digest, Sha256};

use super::harness::*;

fn random_bytes(seed: u64, len: u32) -> Vec<u8> {
    let mut bytes = vec![0; len as usize];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

fn check_hashes(batch: &Messages, messages: &[impl AsRef<[u8]>]) -> Result<()> {
    fn each<T>(messages: &[impl AsRef<[u8]>], hash: fn(&[u8]) -> T) -> Vec<T> {
        messages.iter().map(|it| hash(it.as_ref())).collect()
    }
    assert_same(&batch.crc32()?.download()?, &each(messages, crc32fast::hash));
    assert_same(
        &batch.xxhash32(0xdead_beef)?.download()?,
        &each(messages, |it| xxhash_rust::xxh32::xxh32(it, 0xdead_beef)),
    );
    let digests: Vec<_> = batch.sha256()?.download()?.iter().map(|it| it.map(u32::to_be_bytes).concat()).collect();
    assert_same(&digests, &each(messages, |it| Sha256::digest(it).to_vec()));
    Ok(())
}

fn check_lengths(device: &Device, lengths: impl IntoIterator<Item = u32>) -> Result<()> {
    let messages: Vec<_> = lengths.into_iter().map(|len| random_bytes(len.into(), len)).collect();
    check_hashes(&Messages::upload(device, &messages)?, &messages)
}

#[test]
fn hashes_of_every_length_and_alignment() -> Result<()> {
    on_every_rig(|rig| {
        check_lengths(&rig.device, [])?;
        check_lengths(&rig.device, [0])?;
        check_lengths(&rig.device, [1])?;
        check_lengths(&rig.device, (0..=130).chain([3; 126]))
    })
}

#[test]
fn hashes_of_messages_that_take_several_launches() -> Result<()> {
    on_lavapipe(|rig| {
        // One launch takes 512 KiB for two of them, and 2 MiB for SHA-256.
        let near = |len: u32| [len - 9, len - 1, len, len + 1];
        check_lengths(&rig.device, [near(1 << 19), near(1 << 21), [5, 0, 1 << 22, 77]].concat())?;
        check_lengths(&rig.device, [3, HUGE])
    })
}

#[test]
fn hashes_of_a_huge_batch() -> Result<()> {
    on_lavapipe(|rig| {
        let bytes = random_bytes(1, HUGE);
        let batch = Messages::new(Bytes::upload(&rig.device, &bytes)?, iota(&rig.device, HUGE + 1).collect()?)?;
        let of_byte: Vec<u32> = (0..=255).map(|byte| crc32fast::hash(&[byte])).collect();
        assert_same(&batch.crc32()?.download()?, &bytes.iter().map(|&it| of_byte[usize::from(it)]).collect::<Vec<_>>());
        Ok(())
    })
}

#[test]
fn malformed_offsets_are_safe() -> Result<()> {
    on_every_rig(|rig| {
        let batch = |offsets: &[u32]| Messages::new(Bytes::upload(&rig.device, "abcde")?, rig.device.upload(offsets)?);
        check_hashes(&batch(&[1, 3, 99, u32::MAX])?, &["bc", "de", ""])?;
        assert_eq!(batch(&[4, 2, u32::MAX, 0, 5])?.crc32()?.download()?.len(), 4);
        assert_error(batch(&[]), "Messages::new: there are no offsets");
        assert_error(Bytes::new(rig.device.zeros(1)?, 5), "Bytes::new: the number of words is 1, and must be 2");
        Ok(())
    })
}

#[test]
fn long_messages_that_overlap_are_safe() -> Result<()> {
    let (device, len) = (Device::interpreter(planish_gpu::Interpreter::default()), (1 << 19) + 5);
    let bytes = random_bytes(1, len);
    let hashes = |offsets: &[u32]| Messages::new(Bytes::upload(&device, &bytes)?, device.upload(offsets)?)?.xxhash32(0);
    assert_eq!(hashes(&[0, len])?.download()?, [xxhash_rust::xxh32::xxh32(&bytes, 0)]);
    assert_eq!(hashes(&[0, len, 0, len])?.download()?.len(), 3);
    Ok(())
}

#[test]
fn bytes_come_back_as_they_went() -> Result<()> {
    on_interpreters(|rig| {
        (0..10).map(|len| random_bytes(1, len)).try_for_each(|bytes| {
            assert_eq!(Bytes::upload(&rig.device, &bytes)?.download()?, bytes);
            Ok(())
        })
    })
}

fn check_search(device: &Device, patterns: &[impl AsRef<[u8]>], ignores_case: bool, text: &[u8]) -> Result<()> {
    let reference = AhoCorasick::builder().ascii_case_insensitive(ignores_case).build(patterns)?;
    let convert = |it: aho_corasick::Match| Match {
        pattern: it.pattern().as_u32(),
        start: it.start() as u32,
        end: it.end() as u32,
    };
    let expected: Vec<Match> = reference.find_overlapping_iter(text).map(convert).collect();
    let patterns =
        if ignores_case { Patterns::ignoring_ascii_case(device, patterns) } else { Patterns::new(device, patterns) }?;
    let (text, count) = (Bytes::upload(device, text)?, expected.len() as u32);
    assert_eq!(patterns.count(&text)?.get()?, count);
    assert_same(&patterns.find(&text, count + 2)?.download()?, &expected);
    let half = patterns.find(&text, count / 2)?;
    assert_eq!(half.count.get()?, count);
    assert_same(&half.first.download()?, &expected[..expected.len() / 2]);
    Ok(())
}

fn random_text(alphabet: &[u8], len: u32) -> Vec<u8> {
    random_bytes(2, len).into_iter().map(|it| alphabet[usize::from(it) % alphabet.len()]).collect()
}

#[test]
fn search_finds_what_aho_corasick_does() -> Result<()> {
    on_every_rig(|rig| {
        let patterns: [&[u8]; 7] = [b"a", b"ab", b"bab", b"ab", b"aBa", b"\0\xff", b"bbabb"];
        let chunk = rig.tuning.items.max(20);
        for len in lengths_around(&[chunk, 3 * chunk, 1000]) {
            check_search(&rig.device, &patterns, len % 2 == 0, &random_text(b"aaabbbAB\0\xffc", len))?;
        }
        let every_byte: Vec<_> = (0..=255).map(|byte| [byte]).collect();
        check_search(&rig.device, &every_byte, false, &random_bytes(1, 300))?;
        check_search(&rig.device, &[""; 0], false, b"text")
    })
}

#[test]
fn search_at_its_limits() -> Result<()> {
    on_lavapipe(|rig| {
        check_search(&rig.device, &[random_bytes(3, 8192)], false, &random_bytes(3, 8192).repeat(9))?;
        check_search(&rig.device, &["a"; 8192], false, &[b'a'; 30])?;
        check_search(&rig.device, &["abcabc", "ddddddd", "badcab"], false, &random_text(b"abcd", HUGE))?;
        let (patterns, text) =
            (Patterns::new(&rig.device, ["a"; 8192])?, Bytes::upload(&rig.device, vec![b'a'; 1 << 19])?);
        assert_eq!(patterns.count(&text)?.get()?, u32::MAX);
        assert_error(
            patterns.find(&text, 3)?.download(),
            "find: the text has 4294967295 matches, and the capacity is 3",
        );
        assert_error(Patterns::new(&rig.device, ["a", ""]), "Patterns::new: pattern 1 has 0 bytes");
        assert_error(Patterns::new(&rig.device, [[0; 8193]]), "Patterns::new: pattern 0 has 8193 bytes");
        assert_error(Patterns::new(&rig.device, ["a"; 8193]), "Patterns::new: 8193 patterns can end at one place");
        Ok(())
    })
}

fn check_utf8(device: &Device, text: &[u8]) -> Result<()> {
    let expected = std::str::from_utf8(text).map_or_else(|error| error.valid_up_to(), str::len);
    let found = Bytes::upload(device, text)?.utf8_valid_up_to()?.get()?;
    assert_eq!(found as usize, expected, "{:x?}", &text[..text.len().min(16)]);
    Ok(())
}

#[test]
fn utf8_at_the_edges_of_each_range() -> Result<()> {
    let firsts =
        [0x7f, 0x80, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xec, 0xed, 0xee, 0xef, 0xf0, 0xf1, 0xf4, 0xf5, 0xff];
    let seconds = [0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc2];
    let tails: [&[u8]; 7] = [b"", b"a", b"\x80", b"\xbfa", b"\x80\xbf", b"\x80\xc2\x80", b"\x80\x80\x80"];
    on_lavapipe(|rig| {
        for start in firsts.iter().flat_map(|&first| seconds.map(|second| [first, second])) {
            for (shift, tail) in (usize::from(start[0] / 2 + start[1] / 16)..).zip(tails) {
                check_utf8(&rig.device, &[&b"abc"[..shift % 4], &start, tail].concat())?;
            }
        }
        Ok(())
    })
}

#[test]
fn utf8_of_any_length() -> Result<()> {
    on_every_rig(|rig| {
        let text = "aé€😀b".repeat(200).into_bytes();
        (0..24).chain(1021..1028).try_for_each(|len| check_utf8(&rig.device, &text[..len]))?;
        check_utf8(&rig.device, &random_bytes(1, 2000))?;
        // The rest of the word would complete the character.
        let cut = Bytes::new(Bytes::upload(&rig.device, "a€")?.into_words(), 3)?;
        assert_eq!(cut.utf8_valid_up_to()?.get()?, 1);
        Ok(())
    })
}

#[test]
fn utf8_of_a_huge_text() -> Result<()> {
    on_lavapipe(|rig| {
        let mut text = "aé€😀b".repeat(HUGE as usize / 11 + 1).into_bytes();
        check_utf8(&rig.device, &text)?;
        text[HUGE as usize - 100] = 0xff;
        check_utf8(&rig.device, &text)
    })
}
