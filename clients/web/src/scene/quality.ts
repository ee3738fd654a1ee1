export interface Quality {
  antialias: boolean;
  pixelRatio: number;
  shadowMap: number;
  lamps: number;
}

/** `?quality=low` suits software rendering. */
export function chosenQuality(): Quality {
  return new URLSearchParams(location.search).get("quality") === "low"
    ? { antialias: false, pixelRatio: 0.5, shadowMap: 512, lamps: 1 }
    : { antialias: true, pixelRatio: Math.min(devicePixelRatio, 2), shadowMap: 2048, lamps: 4 };
}
