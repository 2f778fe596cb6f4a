//! A troubleshooting assistant that walks a flowchart with its user.
//!
//! A host parses [`Chart`]s into a [`Catalogue`],
//! starts a [`Session`] and draws each [`Turn`]. Buttons need no [`Models`]; typed messages do.
//! With the feature `download`, `LocalModels` are the real ones, and `examples/typed.rs` shows them in use.
//! Nothing else here touches a DOM, a file or the network.
//!
//! ```
//! use faultfinder::{Act, Catalogue, Chart, Session};
//!
//! let chart = Chart::parse("lamp.json", r#"{
//!     "version": 1, "name": "lamp", "description": "The lamp stays dark.", "start": "plug",
//!     "nodes": [
//!         {"id": "plug", "kind": "question", "text": "Is it plugged in?", "yes": "bulb"},
//!         {"id": "bulb", "kind": "outcome", "text": "Change the bulb."}
//!     ]
//! }"#)?;
//! let mut session = Session::new(Catalogue::new(vec![chart])?);
//! let turn = session.choose(0)?;
//! assert_eq!((turn.act, turn.text.as_str()), (Act::Resolve, "Change the bulb."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use faultfinder_engine::{
    Act, Button, Catalogue, Chart, ChartError, Danger, Embedding, Entailment, Error, ModelError, Models, Pair, Session,
    Turn, Urgency,
};

#[cfg(feature = "download")]
pub use faultfinder_models::local::LocalModels;

/// The earlier name of [`Session`].
pub type Conversation = Session;

/// What this workspace's own program and page need besides. It is no part of the library's API.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "author")]
    pub use faultfinder_engine::author;
    pub use faultfinder_engine::{
        chart::{Block, Kind, Link, Picture, Span, body},
        interpret::models::Side,
        messages::Messages,
        respond::{Answer, Chance, Grammar, LanguageModel, Part, Rules, Scored, Task, Token, Why, plain_text},
        session::{Entry, Report, Scorers, Signal},
    };
    #[cfg(feature = "webgpu")]
    pub use faultfinder_models::networks::webgpu_device;
    #[cfg(feature = "neural")]
    pub use faultfinder_models::networks::{
        Device, Encoder, Generator, LargerReader, Networks, PackFile, Precision, SmallReader, TrainedFiles, pack,
        pack_gpt2,
    };
    #[cfg(feature = "train")]
    pub use faultfinder_models::train;
    #[cfg(feature = "download")]
    pub use faultfinder_models::{files, store};
}
