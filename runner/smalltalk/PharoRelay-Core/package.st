Package { #name : 'PharoRelay-Core' }
