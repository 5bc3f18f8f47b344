//! The generations of the game's Lua bridge, and what each can do.

/// A version's major, minor and patch numbers.
pub type Number = (u64, u64, u64);

pub struct Bridge {
    /// The first game version that has it.
    pub since: Number,
    /// Its file or folder among the game's mods.
    pub installed_as: &'static str,
    /// The game reads `mod.jsonc`, orders mods by it, and has a mod manager in which a mod must be enabled.
    pub reads_manifests: bool,
    /// Dictionaries and Vector2s reach Lua.
    pub converts_dictionaries_and_vectors: bool,
    /// A Lua function that is handed to the game can be called more than once, and `Callable.create` exists.
    pub reuses_callbacks: bool,
    /// `tostring` of a freed object raises a Lua error. Without this it faults.
    pub raises_on_freed_text: bool,
    /// An unknown method of an Array reads as nil. Without this it reads as a function.
    pub knows_array_methods: bool,
    /// Modders found that `os.date` faults. Of later games it isn't known.
    pub faults_on_dates: bool,
    /// They found that `notepad_text` reads as nil, likewise.
    pub loses_notepad_text: bool,
}

const FIRST: Bridge = Bridge {
    since: (0, 0, 0),
    installed_as: "luajit.elf",
    reads_manifests: false,
    converts_dictionaries_and_vectors: false,
    reuses_callbacks: false,
    raises_on_freed_text: false,
    knows_array_methods: false,
    faults_on_dates: true,
    loses_notepad_text: true,
};
const SECOND: Bridge =
    Bridge { since: (0, 10, 7), installed_as: "luajit-support", reads_manifests: true, ..FIRST };
const THIRD: Bridge = Bridge {
    since: (0, 12, 0),
    converts_dictionaries_and_vectors: true,
    reuses_callbacks: true,
    raises_on_freed_text: true,
    knows_array_methods: true,
    faults_on_dates: false,
    loses_notepad_text: false,
    ..SECOND
};

/// Oldest first.
const ALL: &[Bridge] = &[FIRST, SECOND, THIRD];

impl Bridge {
    pub(super) fn of(game: Number) -> &'static Self {
        ALL.iter().rfind(|bridge| bridge.since <= game).unwrap_or(&FIRST)
    }
}
