"""The review page: `content` gathers what it shows, and `page` puts that into one HTML file."""
