//! A troubleshooting assistant that walks a flowchart with its user.
//!
//! The library touches no DOM, file or network. A host parses [`Chart`]s into a [`Catalogue`],
//! starts a [`Conversation`] and draws each [`Turn`]. Buttons need no [`Models`]; typed messages do.
//!
//! ```
//! use faultfinder::{Act, Catalogue, Chart, Conversation};
//!
//! let chart = Chart::parse("lamp.json", r#"{
//!     "version": 1, "name": "lamp", "description": "The lamp stays dark.", "start": "plug",
//!     "nodes": [
//!         {"id": "plug", "kind": "question", "text": "Is it plugged in?", "yes": "bulb"},
//!         {"id": "bulb", "kind": "outcome", "text": "Change the bulb."}
//!     ]
//! }"#)?;
//! let mut conversation = Conversation::new(Catalogue::new(vec![chart])?);
//! let turn = conversation.choose(0)?;
//! assert_eq!((turn.act, turn.text.as_str()), (Act::Resolve, "Change the bulb."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "author")]
mod author;
mod catalogue;
mod chart;
mod dialog;
mod error;
#[cfg(feature = "neural")]
mod neural;
mod respond;
#[cfg(test)]
mod testing;
#[cfg(feature = "train")]
mod train;
mod understand;

pub use catalogue::Catalogue;
pub use chart::{Chart, ChartError};
pub use dialog::{Act, Button, Conversation, Turn};
pub use error::Error;
pub use understand::models::{Embedding, Entailment, ModelError, Models, Pair};

/// What this workspace's own program and page need besides. It is no part of the library's API.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "webgpu")]
    pub use crate::neural::webgpu_device;
    #[cfg(feature = "neural")]
    pub use crate::neural::{Device, Generator, Networks, Precision, TrainedFiles, pack, pack_gpt2};
    pub use crate::{
        chart::{Link, Picture},
        dialog::{Answer, Chance, Entry, Scored, Scorers, Why},
        respond::{Grammar, LanguageModel, Part, Rules, Task, Token},
        understand::models::Side,
    };

    #[cfg(feature = "author")]
    pub mod author {
        pub use crate::author::*;
    }

    #[cfg(feature = "train")]
    pub mod train {
        pub use crate::train::*;
    }
}
