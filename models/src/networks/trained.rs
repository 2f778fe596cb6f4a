//! The weights that `faultfinder train` makes: named matrices, most of them low-rank pairs.

use std::{collections::BTreeMap, sync::Arc};

use burn::tensor::Tensor;
use faultfinder_kernels::LowRank;

use super::pack::Pack;
use faultfinder_engine::ModelError;

/// The entry that holds the hash of the pretrained pack that the weights were trained on.
const BASE: &str = "base_sha256";

/// Each matrix's name and shape.
pub type Layout = Vec<(String, [usize; 2])>;

/// Without any matrix, a model behaves as it was published.
#[derive(Clone, Default)]
pub struct Trained {
    pub matrices: BTreeMap<String, Tensor<2>>,
    /// The pairs again, for our kernels. Only weights that were loaded from a file have them.
    packed: Arc<BTreeMap<String, LowRank>>,
}

impl FromIterator<(String, Tensor<2>)> for Trained {
    fn from_iter<I: IntoIterator<Item = (String, Tensor<2>)>>(matrices: I) -> Self {
        Self { matrices: matrices.into_iter().collect(), packed: Arc::default() }
    }
}

/// The two matrices whose product maps `inputs` to `outputs`.
pub fn low_rank_layout(name: &str, inputs: usize, rank: usize, outputs: usize) -> [(String, [usize; 2]); 2] {
    [(format!("{name}.down"), [rank, inputs]), (format!("{name}.up"), [rank, outputs])]
}

impl Trained {
    pub fn load(file: &[u8], base_sha256: &str, layout: &Layout, device: &super::Device) -> Result<Self, ModelError> {
        let pack = Pack::open(&file, device)?;
        let base = String::from_utf8_lossy(&pack.bytes(BASE)?).into_owned();
        if base != base_sha256 {
            return Err(ModelError(format!(
                "the weights were trained on the model {base:.12}, and this is {base_sha256:.12}"
            )));
        }
        let load = |(name, shape): &(String, [usize; 2])| match pack.matrix(name)? {
            matrix if [matrix.height, matrix.columns] == *shape => Ok((name.clone(), matrix.rows(0..shape[0], device))),
            _ => Err(ModelError(format!("{name} in the trained weights doesn't have the shape {shape:?}"))),
        };
        let matrices = layout.iter().map(load).collect::<Result<_, _>>()?;
        let pair = |name: &str| {
            let (down, up) = (pack.matrix(&format!("{name}.down"))?, pack.matrix(&format!("{name}.up"))?);
            Ok((name.to_owned(), LowRank { down: down.packed(), up: up.floats(0..up.height) }))
        };
        let pairs = layout.iter().filter_map(|(name, _)| name.strip_suffix(".down")).map(pair);
        Ok(Self { matrices, packed: Arc::new(pairs.collect::<Result<_, _>>()?) })
    }

    #[cfg(feature = "train")]
    pub fn save(&self, base_sha256: &str, precision: super::Precision) -> Result<Vec<u8>, ModelError> {
        let mut writer = super::pack::Writer::default();
        writer.add_bytes(BASE, base_sha256.as_bytes());
        for (name, matrix) in &self.matrices {
            let values: Vec<f32> = matrix.to_data().try_into_vec().map_err(super::failed("a weight is unreadable"))?;
            writer.add_matrix(name, &values, matrix.dims()[1], precision);
        }
        writer.finish()
    }

    pub fn get(&self, name: &str) -> Option<Tensor<2>> {
        self.matrices.get(name).cloned()
    }

    pub fn packed(&self, name: &str) -> Option<&LowRank> {
        self.packed.get(name)
    }

    /// `base`, plus `input` through the low-rank pair of that name, if there is one.
    pub fn adapt(&self, base: Tensor<2>, name: &str, input: Tensor<2>) -> Tensor<2> {
        match self.get(&format!("{name}.down")).zip(self.get(&format!("{name}.up"))) {
            Some((down, up)) => base + input.matmul(down.transpose()).matmul(up),
            None => base,
        }
    }
}
