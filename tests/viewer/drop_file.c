// drop_file WINDOW PATH: drops a file on an X window, as a file manager does through XDND.
#include <X11/Xlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void send_message(Display *display, Window to, const char *type, const long data[5])
{
    XEvent event = {.xclient = {.type = ClientMessage, .window = to, .format = 32}};
    event.xclient.message_type = XInternAtom(display, type, False);
    memcpy(event.xclient.data.l, data, sizeof event.xclient.data.l);
    XSendEvent(display, to, False, NoEventMask, &event);
}

static void hand_over(Display *display, const XSelectionRequestEvent *asked, const char *path)
{
    char uri[4200];
    int length = snprintf(uri, sizeof uri, "file://%.4096s\r\n", path);
    XChangeProperty(display, asked->requestor, asked->property, asked->target, 8, PropModeReplace,
                    (unsigned char *)uri, length);
    XEvent reply = {.xselection = {.type = SelectionNotify,
                                   .requestor = asked->requestor,
                                   .selection = asked->selection,
                                   .target = asked->target,
                                   .property = asked->property,
                                   .time = asked->time}};
    XSendEvent(display, asked->requestor, False, NoEventMask, &reply);
}

int main(int argc, char **argv)
{
    Display *display = argc == 3 ? XOpenDisplay(NULL) : NULL;
    if (!display)
        return 1;
    Window target = strtoul(argv[1], NULL, 0);
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, XInternAtom(display, "XdndSelection", False), source, CurrentTime);
    const long version = 5L << 24, list = (long)XInternAtom(display, "text/uri-list", False);
    send_message(display, target, "XdndEnter", (long[5]){(long)source, version, list});
    send_message(display, target, "XdndDrop", (long[5]){(long)source, 0, CurrentTime});

    Atom finished = XInternAtom(display, "XdndFinished", False);
    XEvent event;
    do {
        XNextEvent(display, &event);
        if (event.type == SelectionRequest)
            hand_over(display, &event.xselectionrequest, argv[2]);
    } while (event.type != ClientMessage || event.xclient.message_type != finished);
    XCloseDisplay(display);
    return 0;
}
