local M = {}

-- Adds an item.
function M.add(cart, item)
  table.insert(cart, item)
end

local function total(cart)
  return #cart
end

return M
