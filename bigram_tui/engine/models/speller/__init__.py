"""The parts of the pretrained model: a net that knows spelling, and its letters."""
