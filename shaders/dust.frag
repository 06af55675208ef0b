// The grains that are smaller than a pixel, already summed into a picture.
in vec2 pixel;

uniform sampler2D picture;

out vec4 result;

void main()
{
    // Light goes with the area covered, and a pixel's value with the root of the light.
    vec4 dust = texelFetch(picture, ivec2(pixel), 0);
    result = vec4(dust.rgb * inversesqrt(max(dust.a, 1e-12)), dust.a);
}
