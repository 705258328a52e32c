//! Between the bytes of a file and the words of a module.

use planish_spec::binary::MAGIC;

use crate::Error;

/// The words of a SPIR-V file. Those of a big-endian file come out swapped, which
/// [`optimize`](crate::optimize) accepts.
///
/// # Errors
/// [`Error::Malformed`] if the bytes do not start as SPIR-V does, or stop in the middle of a word.
///
/// ```
/// let bytes = include_bytes!("../examples/scale.spv");
/// let words = planish::words_from_bytes(bytes)?;
/// assert_eq!(planish::bytes_from_words(&words), bytes);
///
/// let error = planish::words_from_bytes(b"#version 450").unwrap_err();
/// assert!(error.to_string().contains("it looks like GLSL"));
/// # Ok::<(), planish::Error>(())
/// ```
pub fn words_from_bytes(bytes: &[u8]) -> Result<Vec<u32>, Error> {
    let starts_with = |magic: [u8; 4]| !bytes.is_empty() && bytes.iter().zip(magic).all(|(&a, b)| a == b);
    if !starts_with(MAGIC.to_le_bytes()) && !starts_with(MAGIC.to_be_bytes()) {
        return Err(Error::Malformed { offset: 0, cause: format!("not a SPIR-V binary: {}", identify(bytes)) });
    }
    let (words, rest) = bytes.as_chunks();
    if !rest.is_empty() {
        let cause =
            format!("the input stops inside a word: its length in bytes, {}, is not a multiple of 4", bytes.len());
        return Err(Error::Malformed { offset: words.len(), cause });
    }
    Ok(words.iter().copied().map(u32::from_le_bytes).collect())
}

/// The file that holds these words, little-endian. It undoes [`words_from_bytes`] exactly.
pub fn bytes_from_words(words: &[u32]) -> Vec<u8> {
    words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

/// Says what was given in place of a module, and what to do with it.
fn identify(bytes: &[u8]) -> String {
    const SAMPLE_BYTES: usize = 8192;
    // Without its zero bytes, UTF-16 reads like any other text.
    let is_utf16 = bytes.starts_with(&[0xFF, 0xFE]) || bytes.starts_with(&[0xFE, 0xFF]);
    let sample: Vec<u8> = bytes.iter().copied().take(SAMPLE_BYTES).filter(|&byte| byte != 0 || !is_utf16).collect();
    let text = String::from_utf8_lossy(&sample);
    if bytes.is_empty() {
        "it is empty".into()
    } else if sample.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
        format!("it does not start with the magic number {MAGIC:#010x}")
    } else if text.contains("OpCapability") {
        "it looks like SPIR-V assembly; assemble it first, with spirv-as".into()
    } else if text.contains("#version") {
        "it looks like GLSL; compile it first, with glslangValidator -V or glslc".into()
    } else {
        "it is text".into()
    }
}
