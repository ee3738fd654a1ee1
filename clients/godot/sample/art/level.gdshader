shader_type spatial;
varying vec3 at;
varying vec3 up;

void vertex() {
	at = VERTEX;
	up = NORMAL;
}

void fragment() {
	vec2 tile = abs(up.y) > 0.5 ? at.xz / 2.0 : vec2((at.x + at.z) / 1.6 + floor(at.y / 0.8) / 2.0, at.y / 0.8);
	vec2 joint = smoothstep(0.0, 0.03, min(fract(tile), 1.0 - fract(tile)));
	vec3 stone = mix(vec3(0.5, 0.43, 0.33), at.z > 0.0 ? vec3(0.5, 0.24, 0.18) : vec3(0.2, 0.3, 0.5), 0.7 * step(17.9, abs(at.z)));
	ALBEDO = (at.y < 0.01 ? vec3(0.2, 0.24, 0.17) : stone) * (0.6 + 0.3 * joint.x * joint.y + 0.1 * sin(dot(floor(tile), vec2(12.9, 78.2))));
}
