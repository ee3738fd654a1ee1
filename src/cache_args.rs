//! The flags that say where downloaded levels and baked meshes are kept.

use std::path::PathBuf;

use clap::ArgAction;
use gavel_cache::Cache;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct CacheArgs {
    /// Where levels and navigation meshes are kept between runs [default: the user's cache folder]
    #[arg(long, env = "GAVEL_CACHE_DIR", value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    /// Neither read nor write that folder
    #[arg(long, env = "GAVEL_NO_CACHE", value_name = "BOOL", default_value_t = false)]
    #[arg(action = ArgAction::Set, num_args = 0..=1, default_missing_value = "true")]
    #[arg(require_equals = true)]
    no_cache: bool,
}

impl CacheArgs {
    pub fn cache(&self) -> Cache {
        match &self.cache_dir {
            _ if self.no_cache => Cache::default(),
            Some(folder) => Cache::in_folder(folder),
            None => Cache::of_user(),
        }
    }
}
