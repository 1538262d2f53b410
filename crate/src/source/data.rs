//! What every type that leaves the library has in common.

/// With `#[apply(plain_data)]`, makes a type readable and writable as JSON, with a TypeScript type and a JSON Schema.
macro_rules! plain_data {
    ($item:item) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(hashmap_as_object))]
        #[non_exhaustive]
        $item
    };
}

pub(crate) use macro_rules_attribute::apply;
pub(crate) use plain_data;
