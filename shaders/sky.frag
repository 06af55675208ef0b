// Deep blue that darkens towards the corners, dithered so that it shows no bands.
in vec2 pixel;

uniform vec4 box;

out vec4 result;

void main()
{
    vec2 from_glow = (pixel - box.xy) / box.zw - vec2(0.42, 0.4);
    float glow = max(1.0 - 1.7 * dot(from_glow, from_glow), 0.0);
    float dither = fract(dot(pixel, vec2(0.7548777, 0.5698403))) / 255.0;
    result = vec4(vec3(0.008, 0.01, 0.02) + glow * glow * vec3(0.03, 0.042, 0.075) + dither, 1.0);
}
