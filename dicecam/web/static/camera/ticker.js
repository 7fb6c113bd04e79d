// The camera's clock. It is a worker because browsers slow a hidden tab's own timers to one a second.

setInterval(() => postMessage(null), 10);
