-- Types the steps in $STEPS into Neovim. A step is keys to press, { paste = "text" }, or
-- { menu = "word" }, which waits for the menu to begin with that word.
local function pause(milliseconds)
  local typist = coroutine.running()
  vim.defer_fn(function() assert(coroutine.resume(typist)) end, milliseconds)
  coroutine.yield()
end

local function await(what, happened)
  for _ = 1, 1500 do
    if happened() then return end
    pause(20)
  end
  io.stderr:write("Gave up waiting for " .. what)
  vim.cmd("cquit!")
end

coroutine.wrap(function()
  await("the server", function() return vim.bo.completeopt ~= "" end)
  for _, step in ipairs(vim.json.decode(vim.env.STEPS)) do
    if step.menu then
      await(step.menu, function()
        local first = vim.fn.complete_info({ "items" }).items[1]
        return vim.fn.pumvisible() == 1 and first and first.word == step.menu
      end)
    elseif step.paste then
      vim.api.nvim_paste(step.paste, false, -1)
    else
      vim.api.nvim_input(step)
    end
    pause(100)
  end
  vim.cmd("write")
  local client = vim.lsp.get_clients()[1]
  client:stop()
  await("the server's exit", function() return client.rpc.is_closing() end)
  vim.cmd("quit")
end)()
