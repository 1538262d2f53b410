//! Bytes to text, as the WHATWG Encoding Standard has it: UTF-8, unless a byte order mark says otherwise.

#[cfg(not(target_arch = "wasm32"))]
pub fn text_of(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// The platform has a decoder of its own, and that of `encoding_rs` would bring 140 KB of tables for other encodings.
#[cfg(target_arch = "wasm32")]
pub fn text_of(bytes: &[u8]) -> String {
    let encoding = encoding_rs::Encoding::for_bom(bytes).map_or(encoding_rs::UTF_8, |(encoding, _)| encoding);
    let decoded = web_sys::TextDecoder::new_with_label(encoding.name()).and_then(|it| it.decode_with_u8_array(bytes));
    decoded.unwrap_or_default()
}
