in vec2 place;
flat in vec4 shape, ink;

uniform sampler2D picture;

out vec4 result;

void main()
{
    // Light text on a dark ground looks thin unless its edges are lifted.
    float cover = texelFetch(picture, ivec2(place), 0).r;
    result = ink * cover * (1.4 - 0.4 * cover);
}
