shader_type spatial;
uniform vec3 ground: source_color = vec3(0.42, 0.47, 0.36);
uniform vec3 stone: source_color = vec3(0.7, 0.65, 0.56);
uniform vec3 red: source_color = vec3(0.7, 0.25, 0.2);
uniform vec3 blue: source_color = vec3(0.22, 0.38, 0.72);

// Paving and brickwork, with a band of its team's colour along each fort.
void fragment() {
	vec3 at = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	bool is_level = abs((mat3(INV_VIEW_MATRIX) * NORMAL).y) > 0.5;
	vec2 tile = is_level ? at.xz / 2.0 : vec2((at.x + at.z) / 1.6 + floor(at.y / 0.8) / 2.0, at.y / 0.8);
	vec2 joint = smoothstep(0.0, 0.03, min(fract(tile), 1.0 - fract(tile)));
	bool is_band = abs(at.z) > 17.9 && floor(at.y / 0.8) == 3.0;
	vec3 paint = at.y < 0.01 ? ground : is_band ? (at.z > 0.0 ? red : blue) : stone;
	ALBEDO = paint * (0.7 + 0.2 * joint.x * joint.y + 0.05 * sin(dot(floor(tile), vec2(12.9, 78.2))));
}
