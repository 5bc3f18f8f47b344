---@meta
-- Editor types for the `game` driver of scenarios, specs and the console.

---A game object. Its properties and methods are those of its class in the modding kit's typings.
---@alias towerhost.Object any

---@class towerhost.Finding
---@field code string
---@field severity "error"|"warning"|"note"
---@field mod string?
---@field file string?
---@field line integer?
---@field message string
---@field help string?

---@class towerhost.Mod
---@field id string
---@field call fun(name: string, ...: any): any Calls a global function in the mod's own state.
---@field require fun(name: string): any A copy of one of the mod's modules, whose functions run in the mod.

---@class towerhost.Arena
---@field Id string
---@field Name string
---@field state "betting"|"fighting"|"collect"
---@field win_amount integer The scaled win that is waiting.
---@field start fun(round: { stake: integer, rats: integer })
---@field finish fun(result: { won: boolean, winner: string? })
---@field collect fun(): integer

---@class towerhost.DropsDriver
---@field player fun(options: { position: number[]? }?): table
---@field creature fun(options: { prefab: string, level: integer?, position: number[]? }): table
---@field destroy fun(creature: table): { prefab: string, stack: integer }[]

---@class towerhost.ContestsDriver
---@field arena fun(id: string, name: string?): towerhost.Arena
---@field stats fun(): { won: integer, staked: integer, losses: integer }
---@field load_scene fun(options: { payout_factors: boolean?, loading: boolean? }?)
---@field finish_loading fun(): boolean

---@class towerhost.Day
---@field floors integer Without the ground floor.
---@field users integer
---@field income integer All that came in that day.
---@field spent integer All that went out.
---@field cash integer

---@class towerhost.Write
---@field mod string
---@field file string?
---@field line integer?
---@field hook string
---@field from any
---@field to any

---@class towerhost.Game
---@field world towerhost.Object The GameWorld.
---@field drops towerhost.DropsDriver
---@field contests towerhost.ContestsDriver
---@field spawn_user fun(properties: table?): towerhost.Object Takes `floor`, a real `profile` and any properties, and fires on_user_spawned.
---@field spawn_device fun(properties: table?): towerhost.Object Takes a real `product` too. A nested table sets a child; false leaves it out.
---@field spawn_location fun(properties: table?): towerhost.Object Takes `floor_num`.
---@field spawn_merchant fun(properties: table?): towerhost.Object Opens a shop, and fires on_merchant_spawned.
---@field build_floor fun(name: string?): towerhost.Object Builds the next floor with its real residents; with no name, any from the pool.
---@field play_days fun(days: integer?, pace: { floor_every: integer?, buys: integer?, frames: integer? }?): towerhost.Day[] Plays as `simulate` does.
---@field create fun(class: string, properties: table?): towerhost.Object No hook fires.
---@field find fun(class_or_name: string): towerhost.Object The first such node in the tree, or nil.
---@field free fun(object: towerhost.Object) Frees a node and all below it.
---@field emit fun(object: towerhost.Object, signal: string, ...: any) Fires one of an object's signals.
---@field press fun(keys: string, options: { echoes: integer? }?) Key down, its echoes, then up: "f4", "shift+m".
---@field type fun(text: string) Types into the text field that has the focus. "\n" is Enter.
---@field clipboard fun(text: string?): string The system's clipboard; sets it first if given a text.
---@field spawn_rack fun(properties: table?): towerhost.Object Puts up an empty rack.
---@field mount fun(device: towerhost.Object, rack: towerhost.Object?) Seats a device in a rack, or takes it out.
---@field plug fun(a: towerhost.Object, b: towerhost.Object): towerhost.Object Cables two devices or ports; gives the cable.
---@field hover fun(node: towerhost.Object?) Points the mouse at a node, or at nothing.
---@field add_to_cart fun(listing: towerhost.Object, quantity: integer?, variant: string?): towerhost.Object Uses the shop.
---@field input fun(event: towerhost.Object|table) Fires on_player_input. A table takes `class` and properties.
---@field command fun(name: string, ...: any) Runs a registered console command.
---@field click fun(text: string) Clicks a button, by its text.
---@field tick fun(frames: integer?, delta: number?) Runs frames, by default one of 1/60 s.
---@field end_day fun(days: integer?) Pays each user's daily rate and ends the day, once or that many times.
---@field new_world fun(options: { frames: integer? }?) Loads another save: the old objects go, and the mods live on.
---@field save fun(data: table?): table Fires on_save_export, and returns the Dictionary as the mods left it.
---@field load fun(data: table?): table Fires on_save_import.
---@field reload fun() F11.
---@field stub fun(object_or_class: towerhost.Object|string, method: string, body: function) Runs `body` in place of a method.
---@field restart fun(options: { config: table?, game: string?, seed: integer?, world: "real"|"sample"? }?) A fresh world and fresh mods.
---@field calls fun(object: towerhost.Object, method: string): any[][] The argument lists of the mods' calls.
---@field mod fun(id: string?): towerhost.Mod A way into a mod's own Lua state.
---@field why fun(object: towerhost.Object, property: string): towerhost.Write[] The mods' latest 32 writes to it, oldest first.
---@field logs fun(): string[] What the mods have printed.
---@field findings fun(): towerhost.Finding[] The findings since the last restart.
---@field notifications fun(): string[] What the UI was told to show.
---@field quit fun() Ends `towerhost watch`. Only its console has this.
game = {}
