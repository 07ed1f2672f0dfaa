/* Scales, crops and pads one plane. */
#pragma once

#include "convert/render/layout.h"
#include "convert/render/picture.h"

/* Fills `to`, whose samples lie on `from` as the axes say. Those outside it get `border`. */
bool resample(Job *job, const Plane *from, Axis x, Axis y, uint8_t border, const Plane *to);
