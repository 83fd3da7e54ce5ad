//! The safetensors file.

use std::collections::{BTreeMap, HashMap};

use loa_files::{Error, Result, excerpt, refuse};
use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use serde_json::json;

use crate::{
    Architecture, Provenance, WIDTH_STEP, WIDTHS,
    tensors::{Layout, Tensors},
};

/// What PyTorch puts before each name in a compiled model, and in one that is spread over devices.
const WRAPPERS: [&str; 2] = ["_orig_mod.", "module."];

fn integer_type(layout: &Layout) -> Dtype {
    match layout.bytes {
        1 => Dtype::I8,
        2 => Dtype::I16,
        _ => Dtype::I32,
    }
}

/// The safetensors crate would write the metadata in a hash table's order, which varies by run.
pub(crate) fn write(tensors: &Tensors<Vec<i32>>, provenance: &Provenance) -> Vec<u8> {
    let layouts = Layout::of(tensors.architecture, tensors.input_bias.len());
    let mut parts = Vec::from_iter(layouts.all().into_iter().zip(tensors.all()));
    // The widest first, so that each is aligned.
    parts.sort_by_key(|(layout, _)| (usize::MAX - layout.bytes, layout.name));
    let sizes = Vec::from_iter(provenance.board_sizes.iter().map(u8::to_string));
    let mut header = json!({"__metadata__": {
        "architecture": tensors.architecture,
        "board_size": sizes.join(","),
        "rules": provenance.rules.to_string(),
    }});
    let mut data = Vec::new();
    for (layout, values) in parts {
        let start = data.len();
        values.iter().for_each(|value| data.extend(&value.to_le_bytes()[..layout.bytes]));
        header[layout.name] = json!({
            "data_offsets": [start, data.len()],
            "dtype": integer_type(layout),
            "shape": layout.shape,
        });
    }
    header.sort_all_objects();
    let mut header = header.to_string().into_bytes();
    header.resize(header.len().next_multiple_of(8), b' ');
    [&(header.len() as u64).to_le_bytes()[..], &header, &data].concat()
}

pub(crate) fn parse(bytes: &[u8]) -> Result<(Tensors<Vec<i32>>, Provenance)> {
    let damaged =
        |error| Error::bad_input(format!("it is damaged, or no safetensors file: {error}"));
    let (_, header) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
    let (architecture, provenance) = read_metadata(&header.metadata().clone().unwrap_or_default())?;
    let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
    let file = by_plain_name(&file)?;
    let width = match file.get("input.bias").map(TensorView::shape) {
        Some(&[width]) if WIDTHS.contains(&width) && width % WIDTH_STEP == 0 => width,
        Some(shape) => refuse!(
            "input.bias has the shape {shape:?}; the width must be a multiple of {WIDTH_STEP} up to {}",
            WIDTHS.end()
        ),
        None => refuse!("it has no tensor input.bias"),
    };
    let layouts = Layout::of(architecture, width);
    let is_unknown = |name: &&str| layouts.all().iter().all(|layout| layout.name != *name);
    if let Some(name) = file.keys().copied().find(is_unknown) {
        refuse!("{architecture} has no tensor {}", excerpt(name));
    }
    let mut tensors: [Vec<i32>; 9] = Default::default();
    for (tensor, layout) in tensors.iter_mut().zip(layouts.all()) {
        *tensor = read_tensor(&file, layout)?;
    }
    Ok((Tensors::from_array(architecture, tensors), provenance))
}

/// The tensors, without the wrappers' prefixes in their names.
fn by_plain_name<'a>(file: &'a SafeTensors) -> Result<BTreeMap<&'a str, TensorView<'a>>> {
    let mut tensors = BTreeMap::new();
    for (mut name, tensor) in file.iter() {
        while let Some(inner) = WRAPPERS.iter().find_map(|wrapper| name.strip_prefix(wrapper)) {
            name = inner;
        }
        if tensors.insert(name, tensor).is_some() {
            refuse!("it has two tensors named {}", excerpt(name));
        }
    }
    Ok(tensors)
}

fn read_metadata(metadata: &HashMap<String, String>) -> Result<(Architecture, Provenance)> {
    let entry = |key: &str| match metadata.get(key) {
        Some(text) => Ok(text),
        None => {
            Err(Error::bad_input(format!("it is not a loa network: its metadata has no `{key}`")))
        }
    };
    let architecture = entry("architecture")?.parse()?;
    let sizes = entry("board_size")?;
    let size = |text: &str| text.trim().parse().ok().filter(|size| (4..=8).contains(size));
    let Some(board_sizes) = sizes.split(',').map(size).collect() else {
        refuse!("its board_size must be from 4 to 8, or several such, not {}", excerpt(sizes));
    };
    let rules = entry("rules")?.parse();
    let rules = rules.map_err(|error| Error::bad_input(format!("its rules: {error}")))?;
    Ok((architecture, Provenance { board_sizes, rules }))
}

/// A tensor of floats, as another trainer saves them, is rounded to the fixed point.
fn read_tensor(file: &BTreeMap<&str, TensorView>, layout: &Layout) -> Result<Vec<i32>> {
    let Layout { name, shape, .. } = layout;
    let Some(tensor) = file.get(name) else { refuse!("it has no tensor {name}") };
    if tensor.shape() != shape {
        refuse!("{name} has the shape {:?}, not {shape:?}", tensor.shape());
    }
    let (data, integer) = (tensor.data(), integer_type(layout));
    let fixed = |float: f64| (float * f64::from(layout.scale)).round();
    let values: Vec<f64> = match tensor.dtype() {
        Dtype::F64 => decode(data, |bytes| fixed(f64::from_le_bytes(bytes))),
        Dtype::F32 => decode(data, |bytes| fixed(f32::from_le_bytes(bytes).into())),
        Dtype::F16 => decode(data, |bytes| fixed(half_precision(u16::from_le_bytes(bytes)))),
        // A bfloat16 is the upper half of a float32.
        Dtype::BF16 => {
            decode(data, |[low, high]| fixed(f32::from_le_bytes([0, 0, low, high]).into()))
        }
        other if other != integer => {
            refuse!("{name} is {other}, and must be {integer}, F16, BF16, F32 or F64")
        }
        Dtype::I8 => decode(data, i8::from_le_bytes),
        Dtype::I16 => decode(data, i16::from_le_bytes),
        _ => decode(data, i32::from_le_bytes),
    };
    if let Some(value) =
        values.iter().find(|value| value.is_nan() || value.abs() > layout.limit.into())
    {
        refuse!(
            "{name} holds {}, and must stay within ±{} so that no sum can overflow",
            *value as f32 / layout.scale,
            layout.most()
        );
    }
    Ok(values.into_iter().map(|value| value as i32).collect())
}

/// IEEE 754's binary16: a sign, five bits of exponent and ten of fraction.
fn half_precision(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023));
    let magnitude = match exponent {
        0 => libm::ldexp(fraction, -24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => libm::ldexp(1024.0 + fraction, exponent - 25),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}

fn decode<const N: usize, T: Into<f64>>(data: &[u8], number: impl Fn([u8; N]) -> T) -> Vec<f64> {
    data.as_chunks().0.iter().map(|&bytes| number(bytes).into()).collect()
}
