// Kept until the camera and the fairness page import from rolls/.
export { editDie, tappableDice } from "./rolls/correcting.js";
