// A critical's sound, synthesised so that there is no recording to license.

const VOLUME = 0.16;
// Each note is [hertz, start, length, wave, the hertz that it slides to].
const TUNES = {
  "critical-success": [
    [392, 0, 0.16, "sawtooth"], [523, 0.11, 0.16, "sawtooth"], [659, 0.22, 0.16, "sawtooth"],
    [262, 0.34, 1.5, "triangle"], [523, 0.34, 1.5, "sawtooth"], [659, 0.34, 1.5, "sawtooth"], [784, 0.34, 1.7, "sawtooth"],
    [2093, 0.4, 0.9, "sine"], [2637, 0.52, 0.9, "sine"], [3136, 0.64, 1.1, "sine"],
  ],
  "critical-failure": [
    [150, 0, 0.7, "sine", 38], [900, 0, 0.22, "sawtooth", 90],
    [110, 0.12, 1.9, "sawtooth", 92], [156, 0.12, 1.9, "sawtooth", 130], [55, 0.12, 2.1, "triangle", 46],
  ],
};

let audio = null;

export function playSound(mood) {
  audio ??= new AudioContext();
  // OBS lets a page play at once. An ordinary browser waits for a tap, and a late fanfare would be wrong.
  const asked = Date.now();
  audio.resume().then(() => Date.now() - asked < 1000 && TUNES[mood].forEach(playNote));
}

function playNote([hertz, start, length, type, slideTo = hertz]) {
  const [begins, ends] = [audio.currentTime + start, audio.currentTime + start + length];
  const tone = new OscillatorNode(audio, { type });
  tone.frequency.setValueAtTime(hertz, begins).exponentialRampToValueAtTime(slideTo, ends);
  const loudness = new GainNode(audio, { gain: 0 });
  loudness.gain.setValueAtTime(0, begins).linearRampToValueAtTime(VOLUME, begins + 0.02).exponentialRampToValueAtTime(0.001, ends);
  tone.connect(new BiquadFilterNode(audio, { frequency: 2400 })).connect(loudness).connect(audio.destination);
  tone.start(begins);
  tone.stop(ends);
}
