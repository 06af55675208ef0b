// The grains that are smaller than a pixel, already summed into a picture.
in vec2 pixel;

uniform sampler2D picture;

out vec4 result;

void main()
{
    result = texelFetch(picture, ivec2(pixel), 0);
}
