//! `towerhost new`.

use std::io::Write;
use std::path::PathBuf;

use super::options::Output;
use crate::error::refuse;
use crate::{Error, Result};

const TEMPLATE_ID: &str = "my-mod";
const TEMPLATE_DATE: &str = "2026-01-01";

const FILES: [(&str, &str); 10] = [
    ("entry.lua", include_str!("../../lua/template/entry.lua")),
    ("mod.jsonc", include_str!("../../lua/template/mod.jsonc")),
    ("metadata.yaml", include_str!("../../lua/template/metadata.yaml")),
    ("spec/entry_spec.lua", include_str!("../../lua/template/spec/entry_spec.lua")),
    (".luarc.json", include_str!("../../lua/template/luarc.json")),
    ("types/game.lua", include_str!("../../lua/types/game.lua")),
    ("types/spec.lua", include_str!("../../lua/types/spec.lua")),
    ("types/drops.lua", include_str!("../../lua/types/drops.lua")),
    ("types/contests.lua", include_str!("../../lua/types/contests.lua")),
    (
        "types/scaling.lua",
        concat!("---@meta towerhost.scaling\n", include_str!("../../lua/towerhost/scaling.lua")),
    ),
];

#[derive(clap::Args)]
pub struct New {
    /// The mod's folder, whose name becomes its id
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    output: Output,
}

impl New {
    pub fn execute(self) -> Result<bool> {
        let absolute = std::path::absolute(&self.folder).map_err(Error::io(&self.folder))?;
        let name = absolute.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let words: Vec<&str> = crate::text::words(&name).collect();
        let id = if words.is_empty() { TEMPLATE_ID.to_owned() } else { words.join("-") };
        if let Some(taken) =
            FILES.iter().map(|(name, _)| self.folder.join(name)).find(|path| path.symlink_metadata().is_ok())
        {
            refuse!("{} exists already, so nothing was written", taken.display());
        }
        let seconds = std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let today =
            chrono::DateTime::from_timestamp(seconds as i64, 0).unwrap_or_default().date_naive().to_string();
        for (name, text) in FILES {
            let (path, text) =
                (self.folder.join(name), text.replace(TEMPLATE_DATE, &today).replace(TEMPLATE_ID, &id));
            let made = std::fs::create_dir_all(path.parent().unwrap_or(&self.folder))
                .and_then(|()| std::fs::File::create_new(&path));
            made.and_then(|mut file| file.write_all(text.as_bytes())).map_err(Error::io(&path))?;
        }
        let folder = crate::report::tests::quote(&self.folder.to_string_lossy());
        self.output.report().notice(&format!(
            "Started the mod {id}. Next: towerhost watch {folder}, then test, check and pack."
        ));
        Ok(false)
    }
}
