// A circle lit as a rough sphere.
in vec2 place;
flat in vec3 sunlit, skylit;
flat in vec2 detail;

uniform vec3 sun;
uniform float roughness;

out vec4 result;

// A smooth wave between -1 and 1 that costs less than a sine.
vec3 wave(vec3 phase)
{
    vec3 saw = 2.0 * fract(phase) - 1.0;
    return 4.0 * saw * (1.0 - abs(saw));
}

void main()
{
    float squared = dot(place, place);
    float cover = clamp((1.0 - sqrt(squared)) * detail.x + 0.5, 0.0, 1.0);
    vec3 normal = vec3(place.x, -place.y, sqrt(max(1.0 - squared, 0.0)));

    // Lumps, which fade out where they would be finer than the pixels.
    vec3 lumps = wave(0.62 * normal.yzx + 0.31 * normal.zxy + detail.y * vec3(17.0, 41.0, 73.0));
    lumps += 0.55 * wave(1.45 * normal.zxy + 0.3 * lumps.yzx);
    normal += lumps * roughness * clamp(0.12 * detail.x - 0.3, 0.0, 1.0);

    float facing = clamp(0.9 * dot(normal, sun) + 0.1, 0.0, 1.0);
    vec3 light = sunlit * facing * (0.45 + 0.55 * facing) + skylit * (0.45 + 0.55 * abs(normal.z));
    result = vec4(sqrt(light) * cover, cover);
}
