// One instance a grain: a regular polygon round its circle.
layout(location = 0) in vec3 circle; // centre and radius, in pixels
layout(location = 1) in vec2 light;  // the shares of the sun and of the sky that reach it
layout(location = 2) in uint colour; // its last byte chooses the grain's markings

uniform int corners;

out vec2 place; // from the centre, in radii
flat out vec3 sunlit, skylit;
flat out vec3 markings; // a direction of its own
flat out float radius;  // in pixels

void main()
{
    float turn = 6.2831853 / float(corners), angle = turn * (float(gl_VertexID) + 0.5);
    vec2 offset = vec2(cos(angle), sin(angle)) * (circle.z + 0.5) / cos(0.5 * turn);
    gl_Position = to_clip(circle.xy + offset);
    place = offset / circle.z;

    // Light adds up on the squares of the colours.
    vec4 rock = unpack_colour(colour);
    sunlit = rock.rgb * rock.rgb * light.x * vec3(1.78, 1.62, 1.40);
    skylit = rock.rgb * rock.rgb * light.y * vec3(0.07, 0.10, 0.17);
    float twist = 900.0 * rock.a;
    markings = vec3(0.25, cos(twist), sin(twist));
    radius = circle.z;
}
