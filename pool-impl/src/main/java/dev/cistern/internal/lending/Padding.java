package dev.cistern.internal.lending;

/** Keeps a slot's word off its neighbour's cache line. The JVM puts a superclass's fields first. */
abstract class Padding {
  int pad;
  long pad0, pad1, pad2, pad3, pad4, pad5;
}
