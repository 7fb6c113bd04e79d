// Joins the module's parts to Foundry's hooks and settings.

import { postToChat } from "./chat.js";
import { Connection } from "./connection.js";
import { Dialogs, METHOD } from "./dialogs.js";
import { warn } from "./words.js";

const connection = new Connection({
  onOpen: () => dialogs.askAgain(),
  onMessage(message) {
    if (message.type === "roll") postToChat(message);
    else if (message.type === "warning") warn(message.words);
    else dialogs.receive(message);
  },
});
const dialogs = new Dialogs(connection);

Hooks.once("init", () => {
  // The published types demand a `resolver`, which Foundry itself takes as optional.
  CONFIG.Dice.fulfillment.methods[METHOD] = /** @type {CONFIG.Dice.FulfillmentMethod} */ ({
    label: "dicecam",
    icon: '<i class="fa-solid fa-camera"></i>',
    interactive: true,
  });
  game.settings.register("dicecam", "address", {
    name: "dicecam's address",
    hint: "The address of dicecam's console on this computer.",
    scope: "client",
    config: true,
    type: String,
    default: "http://127.0.0.1:8712",
    onChange: () => connection.restart(),
  });
  game.settings.register("dicecam", "chat", {
    name: "Post other rolls to the chat",
    hint: "Dice thrown when Foundry has not asked for any become a chat message.",
    scope: "client",
    config: true,
    type: Boolean,
    default: false,
    onChange: () => connection.restart(),
  });
  game.settings.register("dicecam", "token", { scope: "client", config: false, type: String, default: "" });
});

Hooks.once("ready", () => {
  // The module runs for every player in the world. Those who do not use it are left in peace.
  const methods = [...Object.values(game.settings.get("core", "diceConfiguration") ?? {}), CONFIG.Dice.fulfillment.defaultMethod];
  if (methods.includes(METHOD) || game.settings.get("dicecam", "chat")) connection.start();
});

Hooks.on("renderRollResolver", (resolver) => dialogs.opened(resolver));
Hooks.on("closeRollResolver", (resolver) => dialogs.closed(resolver));
