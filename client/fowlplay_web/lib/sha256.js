/** SHA-256 (FIPS 180-4) and its HMAC (RFC 2104). A browser has `crypto.subtle` only under https. */

/** @type {number[]} */
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);

/** @param {number} root */
const fraction = (root) => ((root % 1) * 2 ** 32) | 0;
const START = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
const ROUNDS = PRIMES.map((prime) => fraction(Math.cbrt(prime)));

/** @type {(word: number, bits: number) => number} */
const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @param {number[]} bytes */
export function sha256(bytes) {
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  const view = new DataView(padded.buffer);
  padded.set([...bytes, 0x80]);
  view.setUint32(padded.length - 4, bytes.length * 8);

  let hash = START;
  for (let block = 0; block < padded.length; block += 64) {
    const words = Array.from({ length: 16 }, (_, i) => view.getInt32(block + 4 * i));
    for (let i = 16; i < 64; i++) {
      const [x, y] = [words[i - 15], words[i - 2]];
      const s0 = rotate(x, 7) ^ rotate(x, 18) ^ (x >>> 3);
      const s1 = rotate(y, 17) ^ rotate(y, 19) ^ (y >>> 10);
      words.push((words[i - 16] + s0 + words[i - 7] + s1) | 0);
    }
    const mixed = words.reduce(([a, b, c, d, e, f, g, h], word, i) => {
      const s0 = rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22);
      const s1 = rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25);
      const sum = h + s1 + ((e & f) ^ (~e & g)) + ROUNDS[i] + word;
      return [(sum + s0 + ((a & b) ^ (a & c) ^ (b & c))) | 0, a, b, c, (d + sum) | 0, e, f, g];
    }, hash);
    hash = hash.map((word, i) => (word + mixed[i]) | 0);
  }
  return hash.flatMap((word) => [24, 16, 8, 0].map((bits) => (word >>> bits) & 0xff));
}

/**
 * @param {number[]} key of up to 64 bytes
 * @param {number[]} message
 */
export function hmac(key, message) {
  const padded = (/** @type {number} */ pad) =>
    Array.from({ length: 64 }, (_, i) => (key[i] ?? 0) ^ pad);
  return sha256([...padded(0x5c), ...sha256([...padded(0x36), ...message])]);
}
