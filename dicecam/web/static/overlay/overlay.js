// The overlay's entry. Local files saved by dicecam 0.1 load this script into a page of their own, with the
// parameters on its address. They are sent on to the overlay's page, which has all the styles.

const script = new URL(import.meta.url);
if (script.origin === location.origin) import("./stage.js");
else location.replace(`${script.origin}/overlay${script.search}`);
