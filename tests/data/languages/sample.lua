local json = require("lib.json")

local Cart = { count = 0 }
Cart.MAX_ITEMS = 20

--- Makes an empty cart.
function Cart.new(owner)
  return setmetatable({ owner = owner }, Cart)
end

function Cart:add(item, ...)
  local function check(x) return x end
  for _, each in ipairs(item) do self:log(each) end
end

local function round(n)
  return math.floor(n)
end

Cart.total = function(self)
  return round(self.count)
end

Cart.hooks = {
  on_save = function(cart) return json.encode(cart) end,
  ["on_load"] = function() end,
}

describe("a cart", function()
  for i = 1, 2 do Cart.new "me" end
end)

return Cart
