//! Embeddings of the charts' own texts, each computed once. What users type is never kept here.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    rc::Rc,
};

use serde::{Deserialize, Serialize};

use crate::interpret::models::{Embedding, ModelError, Models};

const FILE_VERSION: u32 = 1;

#[derive(Debug, Default)]
pub struct Embeddings {
    texts: RefCell<HashMap<String, Rc<[f32]>>>,
    /// HRED's summaries of each chart's documents, by the chart's name.
    pub(super) documents: RefCell<HashMap<String, Rc<[Embedding]>>>,
}

/// The file's first line. One row of little-endian f32 follows for each text.
#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    encoder: String,
    width: usize,
    texts: Vec<String>,
}

impl Embeddings {
    /// Embeds those of `texts` that are new.
    pub async fn prepare<'a>(
        &self,
        texts: impl Iterator<Item = &'a str>,
        models: &impl Models,
    ) -> Result<(), ModelError> {
        let mut seen = HashSet::new();
        let new = texts.filter(|text| !self.texts.borrow().contains_key(*text)).map(str::to_owned);
        let missing: Vec<String> = new.filter(|text| seen.insert(text.clone())).collect();
        if !missing.is_empty() {
            let embeddings = models.embed(&missing).await?;
            self.texts.borrow_mut().extend(missing.into_iter().zip(embeddings.into_iter().map(Rc::from)));
        }
        Ok(())
    }

    /// `text` must have been prepared.
    pub fn of(&self, text: &str) -> Rc<[f32]> {
        self.texts.borrow()[text].clone()
    }

    pub fn export(&self, encoder: &str) -> Vec<u8> {
        let known = self.texts.borrow();
        let mut texts: Vec<String> = known.keys().cloned().collect();
        texts.sort();
        let header = Header {
            version: FILE_VERSION,
            encoder: encoder.to_owned(),
            width: known.values().next().map_or(1, |row| row.len()),
            texts,
        };
        let mut file = serde_json::to_vec(&header).expect("strings and numbers are always valid JSON");
        file.push(b'\n');
        file.extend(header.texts.iter().flat_map(|text| known[text].iter()).flat_map(|value| value.to_le_bytes()));
        file
    }

    pub fn import(&self, encoder: &str, file: &[u8]) -> Result<(), ModelError> {
        let refused = |why: &str| ModelError(format!("the charts' embeddings {why}"));
        let mut halves = file.splitn(2, |&byte| byte == b'\n');
        let (header, rows) = (halves.next().unwrap_or_default(), halves.next().unwrap_or_default());
        let header: Header = serde_json::from_slice(header).map_err(|_| refused("are damaged"))?;
        if header.version != FILE_VERSION || header.encoder != encoder {
            return Err(refused("were computed for another model or release"));
        }
        let (values, _) = rows.as_chunks();
        if header.width == 0 || header.width.checked_mul(header.texts.len()) != Some(values.len()) {
            return Err(refused("are cut short"));
        }
        let rows = values.chunks(header.width).map(|row| row.iter().copied().map(f32::from_le_bytes).collect());
        self.texts.borrow_mut().extend(header.texts.into_iter().zip(rows));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::WordModels;

    #[test]
    fn a_file_serves_only_its_own_encoder_and_only_whole() {
        let (original, copy) = (Embeddings::default(), Embeddings::default());
        pollster::block_on(original.prepare(["fan", "two\nlines"].into_iter(), &WordModels)).unwrap();
        let file = original.export("abc");

        assert!(copy.import("xyz", &file).unwrap_err().0.contains("another model"));
        assert!(copy.import("abc", &file[..file.len() - 4]).unwrap_err().0.contains("cut short"));
        assert!(copy.import("abc", b"<html>").unwrap_err().0.contains("damaged"));
        copy.import("abc", &file).unwrap();
        assert_eq!(copy.of("two\nlines"), original.of("two\nlines"));
    }
}
