uniform vec2 wind = vec2(0.2, 0.1); // how far a gust bends a tip, in metres

void moveVertex(inout MaterialVertex v) {
    float gust = 0.4 + 0.6 * sin(2.0 * uTime - dot(v.origin.xz, vec2(1.7, 0.9)));
    v.position.xz += wind * gust * v.local.y * v.local.y;
}

void setSurface(inout MaterialSurface s) { s.color *= 0.4 + s.local.y; }
