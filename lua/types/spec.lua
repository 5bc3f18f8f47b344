---@meta
-- Editor types for specs.

---@param name string May hold tags, such as #slow.
---@param body function
function describe(name, body) end

---@param name string May hold tags, such as #slow.
---@param body function
function it(name, body) end

---A `describe` whose changes to `_G` and `package.loaded` end with it.
---@param name string
---@param body function
function insulate(name, body) end

---A `describe` whose globals outlast it.
---@param name string
---@param body function
function expose(name, body) end

context, test = describe, it

---@param name string?
function pending(name) end

---@param body function
function before_each(body) end

---@param body function
function after_each(body) end

---@param body function
function setup(body) end

---@param body function
function teardown(body) end

lazy_setup, lazy_teardown, strict_setup, strict_teardown = setup, teardown, setup, teardown

---@param body function
function finally(body) end

---@class towerhost.Assert
---@field are towerhost.Assert
---@field is towerhost.Assert
---@field has towerhost.Assert
---@field are_not towerhost.Assert
---@field is_not towerhost.Assert
---@field has_no towerhost.Assert
---@field equal fun(expected: any, actual: any, message: string?)
---@field same fun(expected: any, actual: any, message: string?) Compares tables by their contents.
---@field near fun(expected: number, actual: number, tolerance: number, message: string?)
---@field matches fun(pattern: string, text: string, start: integer?, plain: boolean?): ...
---@field truthy fun(value: any, message: string?)
---@field falsy fun(value: any, message: string?)
---@field is_true fun(value: any, message: string?)
---@field is_false fun(value: any, message: string?)
---@field is_nil fun(value: any, message: string?)
---@field has_error fun(body: function, expected: any?): any Returns the error.
---@field error_matches fun(body: function, pattern: string): ...
---@field snapshot fun(value: any, name: string?)
---@field finding fun(code: string?, pattern: string?) Asserts that there is one, which then fails no test.
---@field spy fun(spy: any): table
---@field stub fun(stub: any): table
---@field [string] any
---@overload fun(value: any, message: any?, ...: any): any
assert = {}

---@type { new: (fun(body: function?): any), on: (fun(owner: table, key: any): any) }
spy = nil

---@type fun(owner: table?, key: any?, ...: any): any
stub = nil

---@class towerhost.Mock
---@field new fun(target: table|function, as_stubs: boolean?, behaviour: any?): any
---@field clear fun(target: table): table
---@field revert fun(target: table): table
---@overload fun(target: table|function, as_stubs: boolean?, behaviour: any?): any
mock = {}

---@type table<string, any>
match = nil
