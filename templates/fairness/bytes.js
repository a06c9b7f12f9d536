"use strict";
// How bytes become text, and fields become bytes: the same as pbp/fairness/encoding.py.

const ALPHABET = "abcdefghijklmnopqrstuvwxyz234567";
const CHECK_BYTES = 3;

const utf8 = (text) => new TextEncoder().encode(text);
const fromUtf8 = (bytes) => new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const concat = (...parts) => Uint8Array.from(parts.flatMap((part) => Array.from(part)));
const randomBytes = (count) => crypto.getRandomValues(new Uint8Array(count));
const sha256 = async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));

// Cuts numbers of `from` bits into numbers of `to` bits. Bits left over are dropped.
function regroup(numbers, from, to) {
  const result = [];
  let held = 0;
  let bits = 0;
  for (const number of numbers) {
    held = ((held << from) | number) & 0xffff;
    for (bits += from; bits >= to; bits -= to) result.push((held >> (bits - to)) & ((1 << to) - 1));
  }
  return result;
}

function toText(bytes) {
  const digits = regroup([...bytes, 0], 8, 5).slice(0, Math.ceil((bytes.length * 8) / 5));
  return digits.map((digit) => ALPHABET[digit]).join("");
}

function fromText(text) {
  return Uint8Array.from(regroup(Array.from(text, (letter) => ALPHABET.indexOf(letter)), 5, 8));
}

async function toCheckedText(bytes) {
  return toText(concat(bytes, (await sha256(bytes)).slice(0, CHECK_BYTES)));
}

// Null if the text is cut or mistyped.
async function fromCheckedText(text) {
  const letters = text.replace(/\s/g, "").toLowerCase();
  const bytes = fromText(letters).slice(0, -CHECK_BYTES);
  return (await toCheckedText(bytes)) === letters ? bytes : null;
}

function frame(...fields) {
  const lines = fields.map((field) => String(field).normalize("NFC"));
  const last = lines.pop();
  const head = lines.map((line) => line.replace(/\\/g, "\\\\").replace(/\n/g, "\\n"));
  return utf8([...head, last].join("\n"));
}
