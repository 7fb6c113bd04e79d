// Tells Foundry's published types about the module's settings, and that it runs once the game is ready.

declare module "fvtt-types/configuration" {
  interface AssumeHookRan {
    ready: never;
  }
  interface SettingConfig {
    "dicecam.address": string;
    "dicecam.chat": boolean;
    "dicecam.token": string;
  }
}

export {};
